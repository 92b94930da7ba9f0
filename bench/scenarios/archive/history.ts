import { createChild } from "@/lib/activations/creation";
import { noticeFor } from "@/lib/activations/notice";
import { appendToolAnswer, newCallId } from "@/lib/agent/conversation";
import { captureResult } from "@/lib/agent/endings";
import { setPhase } from "@/lib/agent/turns";
import { DEFAULT_LIMITS } from "@/lib/domain/limits";
import type { ToolCallPart } from "@/lib/domain/message";
import type { Actor } from "@/lib/domain/principal";
import type { Visibility } from "@/lib/domain/session";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent } from "@/lib/store/tree";
import { below, LANGUAGES, passage, phrase, pick, type Language } from "./prose";

/** In one message of 20,000, and in no made-up word. */
export const RARE_WORD = "zeppelin";

const SPAWNED = { persona: "child", inheritedSeq: 0, schema: null } as const;

/** Writes one chat's past through the engine's own transactions, without running a model. */
export class History {
  readonly chat: Agent;
  private readonly language: Language = pick(LANGUAGES);

  constructor(
    tx: Transaction,
    private readonly owner: Actor,
    visibility: Visibility,
  ) {
    const id = tx.newId();
    this.chat = tx.createChat({
      id,
      rootId: id,
      parentId: null,
      ownerId: owner.id,
      persona: "chat",
      tools: null,
      inheritedSeq: 0,
      execution: null,
      visibility,
      title: phrase(this.language, 4),
      model: null,
      delegation: "background",
    });
  }

  /** A person's message and the agent's reply. Returns how many messages it stored. */
  exchange(tx: Transaction, hasRareWord = below(10_000) === 0): number {
    const { chat, owner, language } = this;
    const question = passage(language, 3) + (hasRareWord ? ` ${RARE_WORD}` : "");
    const reply = passage(language, below(100) === 0 ? 100 : 10);
    tx.append(chat, { role: "user", author: owner, parts: [{ type: "text", text: question }] });
    tx.append(chat, {
      role: "assistant",
      author: chat.actor,
      parts: [{ type: "text", text: reply }],
    });
    tx.updateSession(chat, { updatedAt: tx.now });
    return 2;
  }

  /** A finished child, with its task, its result and its notice. Returns the same count. */
  delegation(tx: Transaction): number {
    const { chat, language } = this;
    const request = { parentId: chat.id, label: phrase(language, 3), task: passage(language, 5) };
    const child = createChild(tx, chat, request, SPAWNED, {
      limits: DEFAULT_LIMITS,
      facts: { tell() {} },
    });
    const call: ToolCallPart = {
      type: "tool-call",
      id: newCallId(tx),
      name: "final_output",
      arguments: JSON.stringify({ summary: passage(language, 10) }),
    };
    const { seq } = tx.append(child, { role: "assistant", author: child.actor, parts: [call] });
    appendToolAnswer(tx, child, call, { text: "Accepted." });
    captureResult(tx, child, seq, call.id);
    setPhase(tx, child, "idle");
    tx.updateActivation(child, { settledAt: tx.now });
    tx.append(chat, noticeFor(child));
    return 4;
  }
}

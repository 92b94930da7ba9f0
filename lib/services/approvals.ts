import { recordAuditEvent } from "@/lib/access/audit";
import { withAuthorizedSession } from "@/lib/access/authorized-session";
import { authorize } from "@/lib/access/policy";
import { cancelExternalChildren } from "@/lib/activations/external/endings";
import { answerAsk, setApprovalMode } from "@/lib/agent/asks";
import { isLooser, type AnswerReach } from "@/lib/domain/asks";
import { actorOf, type Principal, type Actor } from "@/lib/domain/principal";
import type { ApprovalChanges, NewAnswer } from "@/lib/domain/requests";
import { agentsWithAsks } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import type { Writer } from "@/lib/store/writer";
import { Problem } from "@/lib/util/problem";

const AUDITED_REACH: Record<AnswerReach, string> = {
  once: "",
  chat: " for the whole chat",
  alike: " with all alike",
};

/** How people answer agents, and set what a chat may do unasked. */
export class Approvals {
  constructor(
    private readonly trees: TreeCache,
    private readonly writer: Writer,
  ) {}

  /** The ask must come from the session or a descendant. */
  async answer(
    principal: Principal,
    sessionId: string,
    askId: string,
    { reach, ...answer }: NewAnswer,
  ): Promise<void> {
    await this.decide(principal, sessionId, (tx, agent, by) => {
      const asker = agentsWithAsks(agent.tree).find(
        (one) => one.runsUnder(agent) && one.session.asks.some(({ id }) => id === askId),
      );
      const { kind } = answerAsk(tx, asker ?? agent, askId, { ...answer, by }, reach);
      if (kind !== "approval") return;
      // Admins read the log but not private chats, so it does not say what was asked.
      const detail = (answer.allow ? "allowed" : "refused") + AUDITED_REACH[reach];
      recordAuditEvent(tx, agent.tree, by, {
        action: "approval.decided",
        target: sessionId,
        detail,
      });
    });
  }

  /** Anyone who may write can make a chat stricter. Only its owner can make it looser. */
  async change(
    principal: Principal,
    chatId: string,
    { mode, forget }: ApprovalChanges,
  ): Promise<void> {
    await this.decide(principal, chatId, (tx, agent, by) => {
      const { parent, session: chat, tree } = agent;
      if (parent) throw new Problem(409, "A child follows its chat. Change the chat instead.");
      if (mode && isLooser(mode, chat.approvals)) {
        authorize(principal, { action: "own", chat });
      }
      const standingAnswers = chat.standingAnswers.filter(({ key }) => key !== forget);
      tx.updateSession(agent, { standingAnswers });
      if (mode === "read-only") cancelExternalChildren(tx, tree);
      if (!mode) return;
      setApprovalMode(tx, tree, mode, by);
      recordAuditEvent(tx, tree, by, {
        action: "approval.mode-changed",
        target: chatId,
        detail: mode,
      });
    });
  }

  private decide<Result>(
    principal: Principal,
    sessionId: string,
    decide: (tx: Transaction, agent: Agent, by: Actor) => Result,
  ): Promise<Result> {
    return withAuthorizedSession(this.trees, principal, "write", sessionId, (agent) =>
      this.writer.commit((tx) => decide(tx, agent, actorOf(principal))),
    );
  }
}

import type { AskRecord } from "@/lib/db/schema/trees";
import type { AskAnswer, ApprovalMode, AskRequest, AnswerReach } from "@/lib/domain/asks";
import { MAX_STANDING_ANSWERS } from "@/lib/domain/limits";
import type { Actor } from "@/lib/domain/principal";
import { agentsWithAsks, openAsksOf } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent, Tree } from "@/lib/store/tree";
import { Problem } from "@/lib/util/problem";
import { recordAskChanges } from "./timeline-events";

const WROTE_INSTEAD = "They wrote a message instead, which follows.";
const STOPPED = "They pressed Stop.";

/** The only way that an agent's asks change, so that its chat's count of them stays true. */
export function setAsks(tx: Transaction, agent: Agent, asks: AskRecord[]): void {
  const { root } = agent.tree;
  const openBefore = openAsksOf(agent);
  if (asks.length === 0 && agent.session.asks.length === 0) return;
  tx.updateSession(agent, { asks });
  recordAskChanges(tx, agent, openBefore);
  const added = openAsksOf(agent).length - openBefore.length;
  if (added === 0) return;
  tx.updateSession(root, { openAsks: root.session.openAsks + added });
}

export function standingAnswerTo(tree: Tree, request: AskRequest): AskAnswer | undefined {
  const { standingAnswers } = tree.root.session;
  // The narrower one counts first: one host can be refused while all others are allowed.
  return [request.scopes.chat, request.scopes.alike]
    .map((scope) => standingAnswers.find(({ key }) => key === scope?.key)?.answer)
    .find(Boolean);
}

/** The first answer wins. An answer with a wider reach also answers the other asks it covers. */
export function answerAsk(
  tx: Transaction,
  asker: Agent,
  askId: string,
  answer: AskAnswer,
  reach: AnswerReach,
): AskRecord {
  const { tree } = asker;
  const ask = openAsksOf(asker).find(({ id }) => id === askId);
  if (!ask) throw new Problem(409, "This has already been answered, or its agent was stopped.");
  if (ask.kind === "question" && answer.allow && !answer.text) {
    throw new Problem(400, "text: a question needs an answer");
  }
  if (reach === "once") {
    answerEach(tx, [asker], (other) => (other === ask ? answer : undefined));
    return ask;
  }
  const scope = ask.scopes[reach];
  if (!scope) throw new Problem(400, `reach: this cannot be answered with "${reach}"`);
  const others = tree.root.session.standingAnswers.filter(({ key }) => key !== scope.key);
  if (others.length >= MAX_STANDING_ANSWERS) {
    throw new Problem(400, `reach: a chat keeps at most ${MAX_STANDING_ANSWERS} standing answers`);
  }
  tx.updateSession(tree.root, { standingAnswers: [...others, { ...scope, answer }] });
  answerEach(tx, agentsWithAsks(tree), (other) => standingAnswerTo(tree, other));
  return ask;
}

/** Approvals that are waiting follow the new mode. */
export function setApprovalMode(tx: Transaction, tree: Tree, mode: ApprovalMode, by: Actor): void {
  if (mode === tree.root.session.approvals) return;
  tx.updateSession(tree.root, { approvals: mode });
  if (mode === "ask") return;
  answerEach(tx, agentsWithAsks(tree), ({ kind }) => {
    return kind === "approval" ? { allow: mode === "automatic", by } : undefined;
  });
}

/** A person who writes to an agent that has asked them something is answering it. */
export function dismissQuestions(tx: Transaction, agent: Agent, by: Actor): void {
  answerEach(tx, [agent], ({ kind }) => {
    return kind === "question" ? { allow: false, text: WROTE_INSTEAD, by } : undefined;
  });
}

/**
 * If the chat is only waiting, Stop declines its descendants' open asks and they continue without
 * them. If the chat itself is running, Stop is aimed at that work and leaves their asks alone.
 */
export function declineAsksOnStop(tx: Transaction, chat: Agent, by: Actor): void {
  if (chat.session.phase === "running") return;
  answerEach(tx, agentsWithAsks(chat.tree), () => ({ allow: false, text: STOPPED, by }));
}

function answerEach(
  tx: Transaction,
  askers: Agent[],
  pickAnswer: (ask: AskRecord) => AskAnswer | undefined,
): void {
  for (const asker of askers) {
    const asks = asker.session.asks.map((ask) => ({
      ...ask,
      answer: ask.answer ?? pickAnswer(ask),
    }));
    setAsks(tx, asker, asks);
  }
}

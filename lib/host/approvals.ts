import { authorize } from "@/lib/access/policy";
import { answerAsk, setApprovalMode } from "@/lib/agent/asks";
import { APPROVAL_MODES, type AskRequest } from "@/lib/domain/asks";
import type { Actor } from "@/lib/domain/message";
import { actorOf, type Principal } from "@/lib/domain/principal";
import { Problem } from "@/lib/domain/problem";
import type { ApprovalChanges, NewAnswer } from "@/lib/domain/requests";
import type { Forest } from "@/lib/store/forest";
import { askersIn } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent } from "@/lib/store/tree";
import type { Writer } from "@/lib/store/writer";

/** How people answer agents, and set what a chat may do unasked. */
export class Approvals {
  constructor(
    private readonly forest: Forest,
    private readonly writer: Writer,
  ) {}

  /** The ask must come from the session or a descendant. Resolves to what was asked. */
  answer(
    principal: Principal,
    sessionId: string,
    askId: string,
    { reach, ...answer }: NewAnswer,
  ): Promise<AskRequest> {
    return this.decide(principal, sessionId, (tx, agent, by) => {
      const asker = askersIn(agent.tree).find(
        (one) => one.isWithin(agent) && one.session.asks.some(({ id }) => id === askId),
      );
      return answerAsk(tx, asker ?? agent, askId, { ...answer, by }, reach);
    });
  }

  /** Anyone who may write can make a chat stricter. Only its owner can make it looser. */
  change(principal: Principal, chatId: string, { mode, forget }: ApprovalChanges): Promise<void> {
    return this.decide(principal, chatId, (tx, agent, by) => {
      const { parent, session: chat, tree } = agent;
      if (parent) throw new Problem(409, "A child follows its chat. Change the chat instead.");
      if (mode && APPROVAL_MODES.indexOf(mode) > APPROVAL_MODES.indexOf(chat.approvals)) {
        authorize(principal, { action: "own", chat });
      }
      const standingAnswers = chat.standingAnswers.filter(({ key }) => key !== forget);
      tx.updateSession(agent, { standingAnswers });
      if (mode) setApprovalMode(tx, tree, mode, by);
    });
  }

  private decide<Result>(
    principal: Principal,
    sessionId: string,
    decide: (tx: Transaction, agent: Agent, by: Actor) => Result,
  ): Promise<Result> {
    return this.forest.use(sessionId, (agent) => {
      authorize(principal, { action: "write", chat: agent.tree.root.session });
      return this.writer.commit((tx) => decide(tx, agent, actorOf(principal)));
    });
  }
}

import type { InputRow, Phase } from "@/lib/db/schema/trees";
import type { Pause } from "@/lib/domain/session";
import { noticeIn } from "@/lib/domain/stored-parts";
import { dependsOnPerson, isStopped, steers } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import { isChild, type Agent, type ChildAgent } from "@/lib/store/tree";
import { setAsks } from "./asks";
import { endDeferral } from "./deferrals";
import { releaseHold } from "./holds";
import { recordPhaseChange } from "./timeline-events";

function isDue(agent: Agent, input: InputRow): boolean {
  return steers(agent, input) || input.position <= agent.session.dueInput;
}

export function dueInput(agent: Agent): InputRow[] {
  return agent.inbox.filter((input) => isDue(agent, input));
}

export function hasDueInput(agent: Agent): boolean {
  return agent.inbox.some((input) => isDue(agent, input));
}

/** A message from another agent does not, or two agents could keep each other going for ever. */
export function resetsSteps({ message: { author, notes, parts } }: InputRow): boolean {
  return author.kind === "person" ? !notes.talk : noticeIn(parts) !== undefined;
}

export function setPhase(tx: Transaction, agent: Agent, phase: Phase, at = tx.now): void {
  recordPhaseChange(tx, agent, phase);
  tx.updateSession(agent, { phase });
  const { spareCalls, asks } = agent.session;
  // Spare calls outlast a wait for a person, but not one for children, who are paused.
  if (spareCalls !== null && (phase === "idle" || (phase === "parked" && asks.length === 0))) {
    tx.updateSession(agent, { spareCalls: null });
  }
  if (!isChild(agent)) return;
  updateWorkClock(tx, agent, at);
  for (let above = agent.parent; isChild(above); above = above.parent)
    updateWorkClock(tx, above, tx.now);
}

/** A child's clock runs only while it works, or waits for children who wait for no person. */
function updateWorkClock(tx: Transaction, agent: ChildAgent, at: number): void {
  const { phase } = agent.session;
  const { startedAt, workedMs, workingSince } = agent.activation;
  const isWorking = phase === "running" || (phase === "parked" && !dependsOnPerson(agent));
  if (isWorking && workingSince === null) {
    tx.updateActivation(agent, { startedAt: startedAt ?? at, workingSince: at });
  }
  if (!isWorking && workingSince !== null) {
    const elapsedMs = Math.max(0, at - workingSince);
    tx.updateActivation(agent, { workedMs: workedMs + elapsedMs, workingSince: null });
  }
}

/** Everything in the inbox becomes due, whatever its mode. A chat never queues. */
export function beginTurn(tx: Transaction, agent: Agent): void {
  endDeferral(tx, agent);
  tx.updateSession(agent, { dueInput: agent.session.lastInput, crashes: 0 });
  setPhase(tx, agent, isChild(agent) ? "queued" : "running");
}

/** Starts a turn in a chat that has none, unless it is stopped. */
export function wakeChat(tx: Transaction, agent: Agent): void {
  if (!isChild(agent) && agent.session.phase === "idle" && !isStopped(agent)) beginTurn(tx, agent);
}

/** Ends a chat's turn. Input collects, and wakes nobody until `resumeChat`. */
export function stopTurn(tx: Transaction, chat: Agent, stop: Pause): void {
  if (isStopped(chat)) return;
  releaseHold(tx, chat);
  endDeferral(tx, chat);
  recordPhaseChange(tx, chat, "idle");
  tx.updateSession(chat, {
    stop,
    phase: "idle",
    haltedSeq: chat.session.lastSeq,
    spareCalls: null,
  });
  setAsks(tx, chat, []);
}

export function resumeChat(tx: Transaction, chat: Agent): void {
  if (!isStopped(chat)) return;
  tx.updateSession(chat, { stop: null, steps: 0 });
  beginTurn(tx, chat);
}

import { isDeepStrictEqual } from "node:util";
import type { ActivationRow } from "@/lib/db/schema/trees";
import { toolCallsOf, textOf, type MessageContent } from "@/lib/domain/message";
import { renderParts } from "@/lib/domain/stored-parts";
import { addUsage, NO_USAGE } from "@/lib/domain/usage";
import { auditClimbs } from "./climbs";
import type { StoredRows } from "./database";
import { externalResultOf } from "./external";
import type { People } from "./people";
import { auditRows } from "./rows";
import { auditWorkflows } from "./workflows";
import type { World } from "./world";

/** Compares what is stored, once everything is at rest, with what was promised on the way. */
export function audit(world: World, people: People, rows: StoredRows) {
  const expect = (holds: unknown, violation: string) => holds || world.violation(violation);
  const conversationOf = (id: string) => rows.messages.filter((row) => row.sessionId === id);
  const pendingOf = (id: string) =>
    rows.inbox.filter((input) => input.sessionId === id && input.message !== null);
  const heldBy = (id: string): MessageContent[] => [
    ...conversationOf(id),
    ...pendingOf(id).map((input) => input.message!),
  ];
  const resultOf = (activation: ActivationRow) => {
    if (activation.external) return externalResultOf(world, rows, activation);
    const { childId, resultCallId } = activation;
    const calls = conversationOf(childId).flatMap((row) => toolCallsOf(row.parts));
    return JSON.parse(calls.find((call) => call.id === resultCallId)?.arguments ?? "null");
  };

  auditWorkflows(world, rows, resultOf);
  auditRows(world, rows, resultOf);
  auditClimbs(world, rows, people.retryActions);
  world.trials.audit(rows, resultOf);

  for (const activation of rows.activations) {
    const { id, childId, parentId, delivery, stopReason, settledAt } = activation;
    world.count(`ending: ${stopReason}`);
    if (activation.external) world.count(`external ending: ${stopReason}`);
    world.count(`delivery to the ${delivery}`);
    expect(!activation.error?.includes("overflow"), `${id} failed for want of compaction`);
    expect(settledAt !== null, `Activation ${id} never settled`);
    const notices = heldBy(parentId).filter(({ notes }) => notes.delivered?.activationId === id);
    expect(notices.length === Number(delivery === "parent"), `${id} has ${notices.length} notices`);

    const result = resultOf(activation);
    expect((result !== null) === (stopReason === "completed"), `${id} has the wrong result`);
    if (result !== null) {
      const conforms = activation.schema ? Number.isInteger(result.score) : "summary" in result;
      expect(conforms, `The result of ${id} breaks its schema`);
      const isWhole = notices.every(({ parts }) =>
        textOf(renderParts(parts)).includes(JSON.stringify(result)),
      );
      expect(isWhole, `The notice of ${id} lacks its result`);
    }
    for (const owned of rows.activations) {
      if (owned.parentId !== childId || owned.ownedBy !== "parent") continue;
      const outlived = owned.createdAt < settledAt! && owned.settledAt! > settledAt!;
      expect(!outlived, `Activation ${id} settled before its child's ${owned.id}`);
    }
    const crashes = activation.attempts.filter(({ cause }) => cause === "crash").length;
    const allowed = world.plan.limits.resumeAttempts + Number(stopReason === "interrupted");
    expect(crashes <= allowed, `Activation ${id} was retried too often`);
  }

  for (const { id, parentId, phase, execution, inheritedSeq, lastSeq } of rows.sessions) {
    expect(phase === "idle", `Session ${id} is left ${phase}`);
    expect(inheritedSeq + conversationOf(id).length === lastSeq, `Session ${id} has a gap`);
    if (parentId === null) {
      expect(
        pendingOf(id).every(({ mode }) => mode === "quiet"),
        `Chat ${id} rests with input that should wake it`,
      );
      const last = conversationOf(id).findLast(({ notes }) => !notes.talk);
      expect(!last || last.role === "assistant", `Chat ${id} rests with something unanswered`);
    } else {
      world.count(`${execution} child`);
      if (world.parentOf.has(parentId)) world.count("nested child");
      const entries = rows.catalog.filter((entry) => entry.childId === id);
      const { external, delivery } = rows.activations.find(({ childId }) => childId === id)!;
      expect(!external || lastSeq === 0, `External child ${id} has a conversation`);
      expect(
        entries.length === Number(!external || delivery === "parent"),
        `Child ${id} has ${entries.length} entries in the catalog`,
      );
    }
  }

  for (const { notes } of rows.messages) if (notes.talk) world.count("talk in a conversation");

  const everything = rows.sessions.flatMap(({ id }) => heldBy(id));
  const storedParts = rows.messages.flatMap((row) => row.parts);
  const answers = new Map(
    storedParts.flatMap((part) => (part.type === "tool-result" ? [[part.callId, part]] : [])),
  );
  for (const { id, name, arguments: args } of toolCallsOf(storedParts)) {
    const succeeded = answers.get(id)?.isError === false;
    // An interrupted call may have taken effect, but never more than once.
    const expectOnce = (effects: number) =>
      expect(succeeded ? effects === 1 : effects <= 1, `${name} ${id} had ${effects} effects`);
    if (name === "delegate") expectOnce(rows.catalog.filter(({ callId }) => callId === id).length);
    if (name === "map_rows")
      expectOnce(rows.workflows.filter(({ callId }) => callId === id).length);
    if (name === "launch") expectOnce(Number(world.witness.unsafeRuns.has(id)));
    if (name === "send_message") {
      const { text } = JSON.parse(args);
      // A summary may quote it.
      const delivered = everything.filter(({ notes }) => !notes.compaction);
      expectOnce(
        delivered.filter(({ parts }) => textOf(renderParts(parts)).includes(`\n${text}`)).length,
      );
    }
  }

  for (const { sessionId, step } of rows.messages) {
    // A reply that a stop cut short has only an estimate, and so no number.
    if (!step || step.usage.estimated) continue;
    const { inputTokens } = step.usage;
    const { calls } = world.witness;
    const isLast = calls.lastIndexOf(calls[inputTokens - 1]!) === inputTokens - 1;
    expect(isLast, `A stored model call of ${sessionId} was made again`);
  }

  const chats = rows.sessions.filter(({ parentId }) => parentId === null);
  const own = rows.sessions.map(({ usage }) => usage).reduce(addUsage, NO_USAGE);
  const ofTrees = chats.map(({ treeUsage }) => treeUsage).reduce(addUsage, NO_USAGE);
  const ofDays = rows.dailyUsage.reduce(addUsage, NO_USAGE);
  expect(isDeepStrictEqual(own, ofTrees), "The trees' usage is not the sum of their sessions'");
  expect(isDeepStrictEqual(own, ofDays), "The daily usage is not the sum of the sessions'");

  for (const { sessionId, seq } of world.witness.breaks) {
    const compacted = conversationOf(sessionId).some(
      (row) => row.seq > seq && row.notes.compaction,
    );
    expect(compacted, `A request of ${sessionId} does not extend the last`);
  }
  for (const { seq, notes } of rows.messages) {
    if (notes.compaction?.summarySeq === seq) world.count("summary");
    if (notes.compaction?.cuts.length) world.count("shortened input");
  }

  for (const { sessionId, id, acknowledged, withdrawn } of people.sent) {
    const copies = heldBy(sessionId).filter((message) => message.id === id).length;
    expect(copies <= (withdrawn === "surely" ? 0 : 1), `"${id}" is stored ${copies} times`);
    expect(copies === 1 || !acknowledged || withdrawn, `"${id}" was accepted and then lost`);
  }

  for (const { handle, process, outcome } of people.handles) {
    const activation = rows.activations.find(({ id }) => id === handle.activationId)!;
    expect(outcome || process.dead, `The result of ${activation.id} never resolved`);
    const stored = [activation.stopReason, resultOf(activation)];
    const agrees = !outcome || isDeepStrictEqual([outcome.stopReason, outcome.result], stored);
    expect(agrees, `The handle of ${activation.id} disagrees with its rows`);
  }
}

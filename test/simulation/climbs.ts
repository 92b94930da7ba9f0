import type { ActivationRow } from "@/lib/db/schema/trees";
import type { StoredRows } from "./database";
import type { World } from "./world";

/** Every outcome of a Retry has reached whoever is above it, and so on up to the chat. */
export function auditClimbs(world: World, rows: StoredRows, retryActions: number) {
  const expect = (holds: unknown, violation: string) => holds || world.violation(violation);
  const runsOf = (id: string) => rows.activations.filter(({ childId }) => childId === id);
  const ancestorsOf = (id: string): string[] => {
    const parentId = rows.sessions.find((session) => session.id === id)!.parentId;
    return parentId === null ? [] : [parentId, ...ancestorsOf(parentId)];
  };
  /** Ids are numbered in order. A cancellation that a crash hid from the witness may have been late. */
  const wasCalledOff = ({ id, childId }: ActivationRow) =>
    [childId, ...ancestorsOf(childId)]
      .flatMap(runsOf)
      .filter((run) => run.stopReason === "cancelled" && (run.childId !== childId || run.id === id))
      .some((run) => (world.witness.cancellations.get(run.id) ?? id) >= id);

  for (const run of rows.activations) {
    const { id, childId, parentId, openedBy } = run;
    expect(run.retryId === null, `The outcome of ${id} is still climbing`);
    const isTrial = rows.sessions.some((session) => session.id === childId && session.trial);
    if (!openedBy || run.quiet || isTrial || wasCalledOff(run)) continue;
    world.count(openedBy === "climb" ? "reopened ancestor" : "retry");
    if (run.delivery === "caller") {
      const { callId } = rows.catalog.find((entry) => entry.childId === childId)!;
      const { replays, rowsJob } = rows.workflows.find((workflow) => workflow.callId === callId)!;
      // A run over rows that is still under way needs no replay. Its own audit reads its output.
      expect(replays > 0 || rowsJob, `The workflow of ${id} never heard of it`);
    } else {
      const isUnread = rows.inbox.some(
        ({ message }) => message?.notes.delivered?.activationId === id,
      );
      const latest = runsOf(parentId).toSorted((a, b) => b.number - a.number)[0];
      const wasRetriedWithIt = latest?.openedBy === "climb" && latest.createdAt === run.createdAt;
      const triedToRead =
        latest && (latest.id > id || wasRetriedWithIt) && latest.stopReason !== "completed";
      expect(!isUnread || triedToRead, `The result of the retry ${id} did not climb`);
    }
  }

  for (const { id } of rows.sessions) {
    const reopenings = runsOf(id).filter(({ openedBy }) => openedBy === "climb").length;
    expect(reopenings <= retryActions, `${id} was reopened more than once for one Retry`);
  }

  const held = [...rows.messages, ...rows.inbox.flatMap(({ message }) => message ?? [])];
  for (const { callId, replays, rowsJob } of rows.workflows) {
    expect(replays <= retryActions, `${callId} was replayed more than once for one Retry`);
    if (rowsJob) continue;
    if (replays > 0) world.count("workflow replayed for a retry");
    const notices = held.filter(({ notes }) => notes.replayed?.callId === callId).length;
    expect(notices === replays, `${replays} replays of ${callId} gave ${notices} notices`);
  }
}

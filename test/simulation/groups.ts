import { FIRST_DEFERRAL_MS } from "@/lib/domain/limits";
import { isBusy, isHalted, statusOf } from "@/lib/store/status";
import type { Agent } from "@/lib/store/tree";
import type { World } from "./world";

/** A notice is deferred only where the rule allows it, and never for longer. */
export function checkGroups(world: World, agent: Agent) {
  const { id, session, activation, inbox, tree } = agent;
  if (activation?.group?.timeouts) world.count("group that timed out");
  if (!session.deferral) return;
  const expect = (holds: unknown, flaw: string) => holds || world.violation(`${id} ${flaw}`);
  world.count(activation ? "deferral of a child" : "deferred notice");
  expect(!isHalted(agent), "is halted with notices deferred");
  expect(isBusy(agent) || statusOf(agent) !== "idle", "looks done with results unread");
  for (const { position, mode, acceptedAt, message } of inbox) {
    const { delivered } = message.notes;
    if (!delivered || mode === "quiet" || position < session.deferral.fromInput) continue;
    const ended = tree.activation(delivered.activationId);
    const members = [...tree.groupOf(ended).values()];
    const { wake = members.length > 4 ? "all" : "each", timeouts = 0 } = ended.group ?? {};
    expect(wake === "all", "defers a notice that should wake it");
    expect(
      members.some(({ settledAt }) => settledAt === null),
      "waits for a group that has ended",
    );
    const latest = acceptedAt + FIRST_DEFERRAL_MS * 2 ** timeouts;
    expect(session.deferral.dueAt <= latest, "defers a notice for too long");
  }
}

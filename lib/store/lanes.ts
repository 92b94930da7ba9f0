import type { ChildAgent } from "./tree";

/** The oldest unsettled sibling in this child's sequence, which is the only one that may start. */
export function firstInLane({ parent, session }: ChildAgent): ChildAgent | undefined {
  const lane = session.setup?.lane;
  if (lane === undefined) return undefined;
  return parent.children.find(
    (sibling) => sibling.session.setup?.lane === lane && sibling.activation.settledAt === null,
  );
}

export function waitsInLane(child: ChildAgent): boolean {
  const first = firstInLane(child);
  return first !== undefined && first !== child && child.session.phase === "queued";
}

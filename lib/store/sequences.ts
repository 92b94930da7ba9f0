import type { ChildAgent } from "./tree";

/** The oldest unsettled sibling in this child's sequence, which is the only one that may start. */
export function firstInSequence({ parent, session }: ChildAgent): ChildAgent | undefined {
  const sequence = session.setup?.lane;
  if (sequence === undefined) return undefined;
  return parent.children.find(
    (sibling) => sibling.session.setup?.lane === sequence && sibling.activation.settledAt === null,
  );
}

export function waitsInSequence(child: ChildAgent): boolean {
  const first = firstInSequence(child);
  return first !== undefined && first !== child && child.session.phase === "queued";
}

import type { ReactNode } from "react";

/** A person's initial. It is drawn by CSS, so it is no part of the text beside it. */
export function Avatar({ name }: { name: string }): ReactNode {
  return (
    <span
      data-initial={Array.from(name)[0]}
      className="grid size-6 shrink-0 place-items-center rounded-full bg-accent/12 text-xs font-semibold text-accent uppercase before:content-[attr(data-initial)]"
    />
  );
}

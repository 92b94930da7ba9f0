import type { ReactNode } from "react";

/** Skein's logo, which is also the favicon. */
export function Logo({ size }: { size: number }): ReactNode {
  return (
    <span
      className="block shrink-0 bg-[url(/icon.svg)] bg-cover"
      style={{ width: size, height: size }}
    />
  );
}

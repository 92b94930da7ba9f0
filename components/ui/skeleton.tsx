import type { ReactNode } from "react";

/** Stands for content that is on its way. Each class gives one bar its size. */
export function Skeleton({ label, bars }: { label: string; bars: string[] }): ReactNode {
  return (
    <output aria-label={label} className="flex animate-late flex-col gap-3 py-2">
      {bars.map((size, index) => (
        <span key={index} className={`animate-pulse rounded-lg bg-wash ${size}`} />
      ))}
    </output>
  );
}

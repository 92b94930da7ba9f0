import { createContext, type ReactNode } from "react";

/** The id of the call that the address names, if it names one. */
export const LandedCallContext = createContext<string | undefined>(undefined);

/** Marks what a link has led to. The transcript scrolls to the first that it finds. */
export function Landing({ isHere, children }: { isHere: boolean; children: ReactNode }): ReactNode {
  if (!isHere) return children;
  return (
    <div
      aria-current="location"
      className="-mx-2.5 -my-1 rounded-xl bg-accent/8 px-2.5 py-1 ring-1 ring-accent/30"
    >
      {children}
    </div>
  );
}

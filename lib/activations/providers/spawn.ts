import type { ChildProvider } from "./provider";

/** Starts empty. */
export const spawn: ChildProvider = {
  prepareContinuable: () => Promise.resolve({ persona: "child", inheritedSeq: 0, schema: null }),
};

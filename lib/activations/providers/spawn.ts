import type { Provider } from "./provider";

/** Starts empty. */
export const spawn: Provider = {
  prepareContinuable: () => Promise.resolve({ persona: "child", inheritedSeq: 0, schema: null }),
};

import { expect } from "vitest";

/** Only a failing test waits this long, so it can be generous to a busy machine. */
export const PATIENCE = { interval: 2, timeout: 30_000 };

export const eventually = <Value>(read: () => Value) => expect.poll(read, PATIENCE);

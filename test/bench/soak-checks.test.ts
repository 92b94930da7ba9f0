import { expect, test } from "vitest";
import {
  ALLOWED_RISE,
  growthFaults,
  messageFaults,
  noticeFaults,
  trendsOf,
} from "@/bench/scenarios/soak/checks";
import type { StoredSession, Vitals } from "@/bench/scenarios/soak/checks";

const said = { text: "Hello", pending: false, notes: {} };
const notice = { ...said, text: "", notes: { delivered: { childId: "A", activationId: "1" } } };
const child = { id: "A", delivery: "parent", stopReason: "completed" } as const;
const sound: StoredSession = {
  id: "chat",
  canRead: true,
  messages: [said, notice],
  children: [child],
};

const faultsOf = (session: StoredSession, read: number) => [
  ...messageFaults(session, ["Hello"]),
  ...noticeFaults(session, new Map([["A", read]])),
];

test.each<[string, Partial<StoredSession>, number, RegExp]>([
  ["a lost message", { messages: [notice] }, 1, /stored 0 times/],
  ["a doubled message", { messages: [said, said, notice] }, 1, /stored 2 times/],
  ["a lost notice", { messages: [said] }, 1, /has 0 notices/],
  ["a doubled notice", { messages: [said, notice, notice] }, 1, /has 2 notices/],
  ["a notice left in the inbox", { messages: [said, { ...notice, pending: true }] }, 1, /never/],
  ["a notice that the model never read", {}, 0, /never reached/],
  ["a notice that the model read twice", {}, 2, /read 2 notices/],
  ["a notice to a caller", { children: [{ ...child, delivery: "caller" }] }, 0, /has 1 notices/],
  ["a child that hangs", { children: [{ ...child, stopReason: null }] }, 1, /never ended/],
])("the soak finds %s", (_, damage, read, fault) => {
  expect(faultsOf(sound, 1)).toEqual([]);
  expect(faultsOf({ ...sound, ...damage }, read)).toEqual([expect.stringMatching(fault)]);
});

test.each(Object.keys(ALLOWED_RISE))("the soak finds a leak of %s, but not a burst", (name) => {
  const level = Object.fromEntries(Object.keys(ALLOWED_RISE).map((key) => [key, 100])) as Vitals;
  const judge = (valueAt: (at: number) => number) =>
    growthFaults(
      trendsOf(Array.from({ length: 60 }, (_, at) => ({ ...level, [name]: valueAt(at) }))),
    );
  expect(judge((at) => (at > 55 ? 500 : 100))).toEqual([]);
  expect(judge((at) => 100 + 2 * at)).toEqual([expect.stringContaining(`${name} rose`)]);
});

import { createHash } from "node:crypto";
import { beforeEach, expect, test, vi } from "vitest";
import { simulate } from "./simulate";

/** `SEEDS=1234` replays one run, and `SEEDS=1-20000` makes many. */
const [first = 1, last = first] = (process.env.SEEDS ?? "1-400").split("-").map(Number);

const EVENTS = [
  "crash before a commit",
  "crash after a commit",
  "clean shutdown",
  "failed commit",
  "lost acknowledgement",
  "model error",
  "cut stream",
  "held chat",
  "held child",
  "outage pause",
  "mended connection",
  "failed cleanup",
  "budget pause",
  "cap pause",
  "cap lifted at midnight",
  "spare call",
  "pause for money",
  "stop",
  "stop all",
  "disposal",
  "withdrawal",
  "read now",
  "deferred notice",
  "deferral of a child",
  "group that timed out",
  "summary",
  "shortened input",
  "shortened result",
  "pass of a backlog",
  "answered approval",
  "answered question",
  "second tab",
  "talk in a conversation",
  "nested child",
  "permission given",
  "exit of a program",
  ...["completed", "cancelled", "error", "interrupted"].map((how) => `external ending: ${how}`),
  "saved workflow",
  "replayed workflow",
  "retry",
  ...["open", "adopted", "discarded"].map((state) => `${state} trial`),
  "adopted file change",
  "file change kept in a trial",
  "conflict",
  "crash after a change to a file",
  "reopened ancestor",
  "workflow replayed for a retry",
  ...["completed", "failed", "cancelled"].map((status) => `workflow: ${status}`),
  ...["completed", "cancelled"].map((status) => `run over rows: ${status}`),
  "run over rows reopened",
  "foreground child",
  "background child",
  "delivery to the parent",
  "delivery to the caller",
  ...["completed", "cancelled", "max-tokens", "max-steps", "refusal", "error", "interrupted"].map(
    (stopReason) => `ending: ${stopReason}`,
  ),
];

// The real one answers from another thread, at a moment that no seed decides. Vitest takes a stub
// back before each test.
beforeEach(() => {
  vi.stubGlobal("crypto", {
    getRandomValues: crypto.getRandomValues.bind(crypto),
    randomUUID: crypto.randomUUID.bind(crypto),
    subtle: { digest: async (_, bytes) => createHash("sha256").update(bytes).digest() },
  });
});

test("every promise holds through random use, faults and crashes", { timeout: 0 }, async () => {
  const totals: Record<string, number> = {};
  for (let seed = first; seed <= last; seed++) {
    const run = await simulate(seed);
    if (run.violations.length > 0) expect.fail(`seed ${seed}: ${run.violations.join("\n")}`);
    for (const [kind, count] of Object.entries(run.counts)) {
      totals[kind] = (totals[kind] ?? 0) + count;
    }
  }
  if (process.env.SEEDS) console.table(totals);
  if (last - first >= 100) expect(Object.keys(totals)).toEqual(expect.arrayContaining(EVENTS));
});

test("a seed replays exactly", async () => {
  const [once, again, other] = [await simulate(7), await simulate(7), await simulate(8)];
  expect(again).toEqual(once);
  expect(other.rows).not.toEqual(once.rows);
});

import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { createProgressView } from "@/cli/progress";
import { drawTree } from "@/cli/tree-lines";
import { printable, printableJson } from "@/lib/util/printable";

/** Each child is `[label, parent's label, status, more fields]`. */
function cardsOf(...children): any {
  return new Map(
    children.map(([id, parentId, status, more], position) => [
      id,
      { id, label: id, parentId, status, position, error: null, activity: null, ...more },
    ]),
  );
}

test("the tree shows each child beneath its parent, with what it is doing or how it ended", () => {
  const cards = cardsOf(
    ["Survey", "chat", "running", { activity: "Thinking" }],
    ["Prices", "chat", "failed", { error: "No\nanswer" }],
    ["Europe", "Survey", "completed", { preview: { text: "Twelve shops" } }],
  );
  expect(drawTree(cards, 10)).toEqual([
    "● Survey [running] Thinking",
    "  ✓ Europe [completed] Twelve shops",
    "✗ Prices [failed] No answer",
  ]);
});

test("in a short window, running and failed children keep their rows, with their parents", () => {
  const cards = cardsOf(
    ["Done", "chat", "completed"],
    ["Broken", "chat", "failed"],
    ["Parent", "chat", "queued"],
    ["Next", "chat", "queued"],
    ["Busy", "Parent", "running"],
  );
  expect(drawTree(cards, 3)).toEqual([
    "✗ Broken [failed]",
    "○ Parent [queued]",
    "  ● Busy [running]",
  ]);
});

test("on a terminal, each frame is drawn over the one before, and a note stays above it", () => {
  vi.useFakeTimers();
  vi.stubEnv("TERM", "xterm");
  onTestFinished(() => void vi.useRealTimers().unstubAllEnvs());
  let screen: string[] = [];
  function write(frame) {
    const [moves, text] = frame.split("\u001b[J");
    const rowsUp = Number(/\d+/.exec(moves)?.[0] ?? 0);
    const lines = text.replaceAll("\u001b[?7l", "").split("\n").slice(0, -1);
    screen = [...screen.slice(0, screen.length - rowsUp), ...lines];
  }
  const progress = createProgressView({ isTTY: true, rows: 24, write } as any);

  progress.show(cardsOf(["Survey", "chat", "running"], ["Prices", "chat", "queued"]));
  vi.advanceTimersByTime(2000);
  progress.note("A note");
  expect(screen).toEqual([
    "A note",
    "● Survey [running]",
    "○ Prices [queued]",
    "Working, 2 s. Children: 1 running, 1 queued.",
  ]);

  progress.show(cardsOf(["Survey", "chat", "completed"], ["Prices", "chat", "completed"]));
  progress.end();
  expect(screen).toEqual([
    "A note",
    "✓ Survey [completed]",
    "✓ Prices [completed]",
    "Children: 2 completed.",
  ]);
  expect(vi.getTimerCount()).toBe(0);
});

test("no text keeps a control character when printed, and JSON loses nothing by it", () => {
  const control = /[^\P{Cc}\n\t]/u;
  const text = fc.string({ unit: fc.nat(0x100).map((code) => String.fromCharCode(code)) });
  fc.assert(
    fc.property(text, (given) => {
      expect(printable(given)).not.toMatch(control);
      expect(printableJson(given)).not.toMatch(control);
      expect(JSON.parse(printableJson(given))).toBe(given);
    }),
    { seed: 1 },
  );
  expect(printable("família 👨‍👩‍👧\r\n\t日本語")).toBe("família 👨‍👩‍👧\n\t日本語");
});

import { expect, test } from "vitest";
import type { TimelineSpan } from "@/lib/client/timeline/spans";
import { burstsOf, TimeScale } from "@/lib/client/timeline/time-scale";
import type { Track } from "@/lib/client/timeline/tracks";
import { TimelineViewport } from "@/lib/client/timeline/viewport";

const NIGHT = 8 * 3_600_000;

function viewOf(spans: TimelineSpan[], now: number) {
  const track = { spans, items: spans } as Track;
  return new TimelineViewport(new TimeScale(burstsOf([track]), now), null, 1_020);
}

test("a night's wait is folded, and zooming keeps the time under the pointer", () => {
  const morning = 11_000 + NIGHT;
  const view = viewOf(
    [
      { kind: "model", from: 1_000, to: 11_000 },
      { kind: "person", from: 11_000, to: morning },
      { kind: "tools", from: morning, to: null },
    ],
    morning + 10_000,
  );
  expect(view.folds()).toMatchObject([{ from: 11_000, to: morning }]);
  expect(view.folds()[0]!.width).toBeLessThan(60);
  expect(
    view
      .ticks()
      .filter(({ sinceMs }) => sinceMs === 0)
      .map(({ time }) => time),
  ).toEqual([1_000, morning]);

  const x = view.xOf(morning + 4_000);
  const zoomed = new TimelineViewport(view.scale, view.zoomed(4, x), view.width);
  expect(zoomed.xOf(morning + 4_000)).toBeCloseTo(x);
  expect(zoomed.panned(1e9)!.to).toBe(morning + 10_000);
  expect(zoomed.zoomed(1 / 8)).toBeNull();
  const { from, to } = view.zoomed(1e9, x)!;
  expect(to - from).toBeCloseTo(20);
});

test("a run of no length still has a scale", () => {
  const view = viewOf([{ kind: "queued", from: 5_000, to: null }], 5_000);
  expect(view.xOf(5_000)).toBe(10);
  expect(view.ticks().length).toBeGreaterThan(1);
});

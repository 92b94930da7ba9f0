import { expect, test } from "vitest";
import type { LocatedChart } from "@/lib/client/charts/chart-files";
import { StandIns } from "@/lib/client/charts/stand-ins";

const chart = (digest?: string, sessionId = "chat"): LocatedChart => ({
  source: "{}",
  files: [["a.csv", { sessionId, path: "a.csv", digest }]],
});

test("a chart's draft stands in for it, but the same source with other data never does", () => {
  const standIns = new StandIns<string>();
  standIns.set(chart(), "draft");
  expect(standIns.get(chart("old"))).toBe("draft");
  expect(standIns.get(chart("old", "other chat"))).toBeUndefined();

  standIns.set(chart("old"), "first reply");
  expect(standIns.get(chart("old"))).toBe("first reply");
  expect(standIns.get(chart())).toBeUndefined();
  expect(standIns.get(chart("new"))).toBeUndefined();
});

import * as vega from "vega";
import { readChart } from "@/lib/charts/compile";
import { inlineData } from "@/lib/charts/data";
import { drawChart, type Drawing } from "@/lib/charts/draw";
import { type ChartInput, parseSpec } from "@/lib/charts/spec";
import { keepingLast, readTable } from "@/lib/charts/tables";
import type { Canvas } from "@/lib/charts/theme";
import { errorMessage } from "@/lib/util/problem";

// In a worker, which can be ended, since a spec can ask for any amount of work.

/** Without a canvas, it asks for the chart's rows as CSV. */
export type ChartJob = ChartInput & { canvas?: Canvas };
export type DrawnChart = Drawing & { notes: string[] };
export type ChartAnswer = "started" | { done: DrawnChart | string } | { fault: string };

interface Label {
  fontSize?: number;
  fontWeight?: string | number;
  /** The width at which it is cut short. */
  limit?: number;
}

declare module "vega" {
  export const textMetrics: { width: (label: Label, text?: string | number) => number };
}

/** A worker does not have the page's font, which is this much wider than Arial. */
const INTER_TO_ARIAL = 1.08;
const ruler = new OffscreenCanvas(1, 1).getContext("2d");

if (ruler) {
  vega.textMetrics.width = ({ fontSize = 11, fontWeight = 400, limit }, text) => {
    ruler.font = `${fontWeight} ${fontSize}px Arial, sans-serif`;
    return Math.min(
      ruler.measureText(String(text ?? "")).width * INTER_TO_ARIAL,
      limit || Infinity,
    );
  };
}

const read = keepingLast(readTable);

async function csvOf({ source, files }: ChartInput): Promise<string> {
  const { writeCsv } = await import("@/lib/tables/write");
  const rows = (await inlineData(parseSpec(source), files, read)).flatMap((data) => data.rows);
  const names = [...new Set(rows.flatMap(Object.keys))];
  const cells = rows.map((row) =>
    names.map((name) => {
      const value = row[name] ?? null;
      return value !== null && typeof value === "object" ? JSON.stringify(value) : value;
    }),
  );
  return writeCsv([names, ...cells]);
}

async function run({ canvas, ...input }: ChartJob): Promise<DrawnChart | string> {
  if (!canvas) return csvOf(input);
  const { spec, notes } = await readChart(input, read);
  return { ...(await drawChart(spec, canvas)), notes };
}

const answer = (message: ChartAnswer): void => postMessage(message);

addEventListener("message", ({ data }) => {
  answer("started");
  run(data as ChartJob).then(
    (done) => answer({ done }),
    (error: unknown) => answer({ fault: errorMessage(error) }),
  );
});

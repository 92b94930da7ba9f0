import * as vega from "vega";
import { expressionInterpreter } from "vega-interpreter";
import type { Config } from "vega-lite";
import type { JsonObject } from "@/lib/util/json";
import { compileChart, fitToWidth, invalidSpec } from "./compile";
import {
  countShapes,
  labelAngleFor,
  type Mark,
  marksIn,
  type PlacedMark,
  showsData,
  tooltipsOf,
} from "./scene";
import { CHART_LIMITS, chartFault, overLimit } from "./spec";
import { type Canvas, themeOf } from "./theme";
import type { Tooltip } from "./tooltips";

declare module "vega" {
  export function randomLCG(seed: number): () => number;
  export function setRandom(random: () => number): void;
}

export interface Drawing {
  svg: string;
  tooltips: Tooltip[];
}

const refuse = (): Promise<never> => Promise.reject(chartFault("A chart fetches nothing."));
const NO_LOADER: vega.Loader = { load: refuse, sanitize: refuse, http: refuse, file: refuse };
const FEWER = "Aggregate, bin or sample its rows.";

/** A spec can ask for any amount of work, so call this only in a thread that can be ended. */
export async function drawChart(spec: JsonObject, canvas: Canvas): Promise<Drawing> {
  const fitted = fitToWidth(spec, canvas.width);
  const themeAt = (labelAngle: number): Config => ({
    ...themeOf(canvas),
    axisXDiscrete: { labelAngle, labelOverlap: labelAngle === -90 },
  });
  let { view, marks } = await layOut(fitted, themeAt(0));
  const angle = labelAngleFor(marks);
  if (angle !== 0) ({ view, marks } = await layOut(fitted, themeAt(angle)));

  const svg = await view.toSVG();
  if (svg.length > CHART_LIMITS.svgChars) throw chartFault(`It is too detailed to draw. ${FEWER}`);
  return { svg, tooltips: tooltipsOf(marks) };
}

async function layOut(
  spec: JsonObject,
  theme: Config,
): Promise<{ view: vega.View; marks: PlacedMark[] }> {
  // A sample, a jitter or a confidence band must be the same each time that it is drawn.
  vega.setRandom(vega.randomLCG(1));
  // A view reports what goes wrong to its logger, and carries on.
  const errors: unknown[] = [];
  const view = new vega.View(compileChart(spec, theme), {
    renderer: "none",
    expr: expressionInterpreter,
    loader: NO_LOADER,
    logger: vega.logger(vega.Error, undefined, (_method, _level, [error]) => errors.push(error)),
  });
  await view.runAsync().finally(() => view.finalize());
  if (errors.length > 0) throw invalidSpec(errors[0]);

  const { root } = view.scenegraph() as unknown as { root: Mark };
  const [[left, top], padding] = [view.origin(), view.padding()];
  const edges = typeof padding === "number" ? { left: padding, top: padding } : padding;
  const marks = [...marksIn(root, left + (edges.left ?? 0), top + (edges.top ?? 0))];
  if (!showsData(marks)) throw chartFault("It shows nothing: no row is left that has its fields.");
  if (countShapes(marks) > CHART_LIMITS.shapes)
    throw overLimit(CHART_LIMITS.shapes, "shape", FEWER);
  const [{ bounds } = { bounds: undefined }] = root.items;
  if (bounds && Math.max(bounds.width(), bounds.height()) > CHART_LIMITS.pixels) {
    throw overLimit(CHART_LIMITS.pixels, "pixel", "Show fewer categories.");
  }
  return { view, marks };
}

import { type LoggerInterface, logger, None, parse, type Runtime } from "vega";
import { compile, type Config, type TopLevelSpec } from "vega-lite";
import { isJsonObject, type JsonObject } from "@/lib/util/json";
import { errorMessage, isProblem } from "@/lib/util/problem";
import { firstChars } from "@/lib/util/text";
import { type ChartData, inlineData } from "./data";
import { reconcileFields } from "./fields";
import { CHART_LIMITS, chartFault, type ChartInput, overLimit, parseSpec, partsOf } from "./spec";
import { readTable } from "./tables";

const MARKS = (
  "arc area bar boxplot circle errorband errorbar geoshape line point rect rule square text " +
  "tick trail"
).split(" ");
const COMPOSITIONS = ["layer", "facet", "repeat", "concat", "hconcat", "vconcat"];
const FACET_CHANNELS = ["row", "column", "facet"];
/** After these, Vega-Lite draws something other than what was asked for. Its other warnings are advice. */
const SERIOUS_WARNING = /invalid|not a valid/i;
const COUNT_KEYS = ["steps", "minsteps", "maxsteps", "maxbins", "tickCount"];
const TITLE_CHAR_PX = 7.6;
const MAX_CAUSE_CHARS = 300;

export interface Chart {
  /** It holds all its data, and names no address. */
  spec: JsonObject;
  notes: ChartData["notes"];
}

/** Refuses a chart whose text or data is wrong. Nothing in it has run yet. */
export async function readChart({ source, files }: ChartInput, read = readTable): Promise<Chart> {
  const spec = parseSpec(source);
  checkViews(spec);
  checkCounts(spec);
  const data = await inlineData(spec, files, read);
  reconcileFields(spec, data);
  // A click on a mark must lead nowhere.
  for (const part of partsOf(spec)) delete part.href;
  return { spec, notes: [...new Set(data.flatMap(({ notes }) => notes))] };
}

function checkViews(spec: JsonObject): void {
  if (!["mark", ...COMPOSITIONS].some((key) => key in spec)) {
    throw chartFault('It has no "mark" or "layer", so it is not a Vega-Lite spec.');
  }
  for (const { mark } of partsOf({ ...spec, config: null })) {
    const type = isJsonObject(mark) ? mark.type : mark;
    if (type === undefined || MARKS.some((known) => known === type)) continue;
    throw chartFault(`Its mark is ${JSON.stringify(type)}, but must be ${MARKS.join(", ")}.`);
  }
  if (countViews(spec) > CHART_LIMITS.views) {
    throw overLimit(CHART_LIMITS.views, "view", "Split it into several charts.");
  }
}

/** Vega would set out to make as many as it is asked for, and run out of memory. */
function checkCounts(spec: JsonObject): void {
  for (const part of partsOf(spec)) {
    const { start = 0, stop = 0, step = 1 } = part;
    const sequence = (Number(stop) - Number(start)) / Number(step);
    if (
      [sequence, ...COUNT_KEYS.map((key) => Number(part[key]))].some(
        (count) => count > CHART_LIMITS.rows,
      )
    ) {
      throw overLimit(CHART_LIMITS.rows, "step", "Ask for fewer.");
    }
  }
}

function countViews(view: JsonObject): number {
  const inner = ["spec", ...COMPOSITIONS].flatMap((key) => view[key]).filter(isJsonObject);
  const count = inner.reduce((sum, one) => sum + countViews(one), "mark" in view ? 1 : 0);
  const repeats = isJsonObject(view.repeat) ? Object.values(view.repeat) : [view.repeat];
  return repeats.reduce<number>((all, list) => all * [list].flat().length, count);
}

/** One plot fills the room, whatever width it asks for. Several keep their own sizes. */
export function fitToWidth(spec: JsonObject, width: number): JsonObject {
  const { encoding, title } = spec;
  const isFaceted = isJsonObject(encoding) && FACET_CHANNELS.some((key) => key in encoding);
  if (isFaceted || !("mark" in spec || "layer" in spec)) return spec;
  const line = new RegExp(String.raw`\S.{0,${Math.floor(width / TITLE_CHAR_PX)}}(?=\s|$)|\S+`, "g");
  const wrapped = (text: JsonObject[string] = null): JsonObject[string] =>
    typeof text === "string" ? text.match(line) : text;
  const lines = isJsonObject(title)
    ? { ...title, text: wrapped(title.text), subtitle: wrapped(title.subtitle) }
    : wrapped(title);
  return {
    ...spec,
    ...(title && { title: lines }),
    ...(spec.height === "container" && { height: 240 }),
    width,
    autosize: { type: "fit-x", contains: "padding" },
  };
}

/** Its expressions stay trees for the interpreter, since a page may not evaluate text as code. */
export function compileChart(spec: JsonObject, config?: Config): Runtime {
  try {
    const options = { config, logger: strictLogger() };
    return parse(compile(spec as unknown as TopLevelSpec, options).spec, {}, { ast: true });
  } catch (error) {
    throw invalidSpec(error);
  }
}

export function invalidSpec(error: unknown): Error {
  if (isProblem(error)) return error;
  const cause = firstChars(errorMessage(error), MAX_CAUSE_CHARS);
  return chartFault(`It is not a valid Vega-Lite spec: ${cause}`);
}

function strictLogger(): LoggerInterface {
  const quiet = logger(None);
  return {
    ...quiet,
    warn(warning) {
      if (SERIOUS_WARNING.test(String(warning))) throw invalidSpec(warning);
      return quiet;
    },
  };
}

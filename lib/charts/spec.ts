import { formatBytes } from "@/lib/domain/files";
import {
  isJsonObject,
  type Json,
  type JsonObject,
  nestsDeeperThan,
  parseJson,
} from "@/lib/util/json";
import { errorMessage, Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";

// What can be known of a chart without Vega, which is too heavy for a page's or an engine's start.

export const CHART_LIMITS = {
  sourceChars: 200_000,
  levels: 32,
  files: 4,
  fileBytes: 20_000_000,
  rows: 100_000,
  views: 50,
  /** Bars, points, labels and so on. A whole line is one. */
  shapes: 5_000,
  svgChars: 4_000_000,
  pixels: 8_000,
  drawMs: 20_000,
};

/** A fence's text, and its files by the addresses that it writes. */
export interface ChartInput {
  source: string;
  files: Map<string, Uint8Array>;
}

/** Rejects with a `chartFault` if the chart cannot be drawn. */
export type CheckChart = (chart: ChartInput, signal: AbortSignal) => Promise<void>;

/** These hold a person's data, in which any key can stand. */
const DATA_KEYS = ["values", "datasets", "usermeta"];
const REMOTE_ADDRESS = /^\s*(?:[a-z][a-z\d+.-]*:|\/\/)/i;

/** Why a chart cannot be drawn, in words that a model can act on. */
export function chartFault(why: string): Problem {
  return new Problem(422, why);
}

export function overLimit(limit: number, unit: string, advice: string): Problem {
  return chartFault(`It has more than ${pluralize(limit, unit)}, which is the limit. ${advice}`);
}

export function tooSlow(): Problem {
  return chartFault(`It takes more than ${CHART_LIMITS.drawMs / 1000} seconds to draw.`);
}

export function checkDataSize(address: string, bytes: number): void {
  if (bytes <= CHART_LIMITS.fileBytes) return;
  const limit = formatBytes(CHART_LIMITS.fileBytes);
  throw chartFault(`${JSON.stringify(address)} is over the limit of ${limit}. Aggregate it first.`);
}

export function parseSpec(source: string): JsonObject {
  if (source.length > CHART_LIMITS.sourceChars) {
    throw overLimit(CHART_LIMITS.sourceChars, "character", "Put its rows in a file.");
  }
  let spec: Json;
  try {
    spec = JSON.parse(source) as Json;
  } catch (error) {
    throw chartFault(`It is not valid JSON: ${errorMessage(error)}`);
  }
  if (!isJsonObject(spec)) throw chartFault("It must be one JSON object.");
  if (nestsDeeperThan(spec, CHART_LIMITS.levels)) {
    throw overLimit(CHART_LIMITS.levels, "level", "Nest it less deeply.");
  }
  return spec;
}

/** For its file, and for people who cannot see it. */
export function titleOf(source: string): string {
  const spec = parseJson(source);
  const { title, description }: JsonObject = isJsonObject(spec) ? spec : {};
  const text = [isJsonObject(title) ? title.text : title]
    .flat()
    .filter((line) => typeof line === "string");
  return text.join(" ") || (typeof description === "string" && description) || "Chart";
}

/** Every object of a spec, outermost first, but none of its data's rows. */
export function* partsOf(value: Json | undefined): Generator<JsonObject> {
  if (typeof value !== "object" || value === null) return;
  if (isJsonObject(value)) yield value;
  for (const [key, inner] of Object.entries(value)) {
    if (!DATA_KEYS.includes(key)) yield* partsOf(inner);
  }
}

/** The `data` of the chart, of its layers and views, and of its lookups. */
export function dataSourcesOf(spec: JsonObject): JsonObject[] {
  return [...partsOf(spec)].map(({ data }) => data).filter(isJsonObject);
}

/** The workspace files that a chart reads, as it writes their paths. Refuses any other address. */
export function dataAddressesOf(spec: JsonObject): string[] {
  const addresses = new Set<string>();
  for (const { url } of dataSourcesOf(spec)) {
    if (url === undefined) continue;
    if (typeof url !== "string" || REMOTE_ADDRESS.test(url)) {
      const advice = "Save the data in the workspace and give its path, or write the rows inline.";
      throw chartFault(`A chart fetches nothing, so not ${JSON.stringify(url)}. ${advice}`);
    }
    addresses.add(url);
  }
  if (addresses.size > CHART_LIMITS.files) {
    throw overLimit(CHART_LIMITS.files, "file", "Join them first.");
  }
  return [...addresses];
}

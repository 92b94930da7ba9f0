import { isJsonObject, type Json, type JsonObject, parseJson } from "@/lib/util/json";
import { isProblem } from "@/lib/util/problem";
import {
  CHART_LIMITS,
  chartFault,
  type ChartInput,
  dataAddressesOf,
  dataSourcesOf,
  overLimit,
} from "./spec";
import type { ReadTable, Table } from "./tables";

export interface ChartData {
  rows: JsonObject[];
  /** Why a column that looks like numbers or dates was left as text, by its name. */
  doubts: [column: string, why: string][];
  /** What the rows lack of their file, such as its totals. */
  notes: string[];
}

/** Puts each source's rows into the spec, so that Vega has nothing to load or to parse. */
export async function inlineData(
  spec: JsonObject,
  files: ChartInput["files"],
  read: ReadTable,
): Promise<ChartData[]> {
  const missing = dataAddressesOf(spec).find((address) => !files.has(address));
  if (missing !== undefined) throw chartFault(`There is no file ${JSON.stringify(missing)}.`);
  const datasets = isJsonObject(spec.datasets) ? spec.datasets : {};
  const all: ChartData[] = [];
  let rows = 0;
  for (const source of dataSourcesOf(spec)) {
    const { url, values, name } = source;
    const given = typeof url === "string" ? files.get(url) : values;
    const content = given ?? (typeof name === "string" ? datasets[name] : undefined);
    // Such as a sequence, which Vega makes.
    if (content === undefined) continue;
    const data = await readSource(source, content, read).catch((error: unknown) => {
      if (!isProblem(error) || url === undefined) throw error;
      throw chartFault(`${JSON.stringify(url)} cannot be read. ${error.message}`);
    });
    delete source.url;
    rows += data.rows.length;
    if (rows > CHART_LIMITS.rows)
      throw overLimit(CHART_LIMITS.rows, "row", "Aggregate them first.");
    all.push(data);
  }
  delete spec.datasets;
  if (!dataSourcesOf(spec).length) throw chartFault('It has no "data".');
  return all;
}

async function readSource(
  source: JsonObject,
  content: Json | Uint8Array,
  read: ReadTable,
): Promise<ChartData> {
  const format = isJsonObject(source.format) ? source.format : {};
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  const json = bytes instanceof Uint8Array ? parseJson(new TextDecoder().decode(bytes)) : bytes;
  if (typeof json !== "object" && bytes instanceof Uint8Array) {
    const sheet = typeof format.sheet === "string" ? format.sheet : undefined;
    const data = dataOf(await read(bytes, sheet));
    source.values = data.rows;
    source.format = { type: "json" };
    return data;
  }
  source.values = json ?? [];
  source.format = { ...format, type: format.type === "topojson" ? "topojson" : "json" };
  // Vega calls a bare value "data".
  const rows = [json ?? []].flat().map((row) => (isJsonObject(row) ? row : { data: row }));
  return { rows, doubts: [], notes: [] };
}

function dataOf({ columns, rows, notes }: Table): ChartData {
  return {
    rows: rows.map((row) =>
      Object.fromEntries(columns.map(({ name }, x) => [name, row[x] ?? null])),
    ),
    doubts: columns.flatMap(({ name, doubt }) =>
      doubt ? [[name, doubt] as [string, string]] : [],
    ),
    notes,
  };
}

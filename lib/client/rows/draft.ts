// What a person has filled in to start a run over rows, and the request that it stands for.
import { baseName, extensionOf } from "@/lib/domain/files";
import { quote } from "@/lib/domain/quoting";
import type { RowsRunDetails } from "@/lib/domain/rows";
import { isJsonObject, type Json, type JsonObject, parseJson } from "@/lib/util/json";
import { uniqueName } from "../api/models";
import { readDraft, saveDraft } from "../browser/drafts";

export const COLUMN_TYPES = {
  string: "Text",
  number: "Number",
  boolean: "Yes or no",
  choice: "One of…",
  array: "List",
};
type ColumnType = keyof typeof COLUMN_TYPES;

export interface NewColumn {
  name: string;
  /** `earlier` stands for its `definition`. */
  type: ColumnType | "earlier";
  /** With commas between them. */
  choices: string;
  /** An earlier run's, if that says more than the form can. */
  definition?: Json;
  isOptional?: boolean;
}

export interface RunDraft {
  sheet: string;
  task: string;
  columns: NewColumn[];
  /** Empty for the usual one. */
  model: string;
  /** `earlier` stands for `earlierTools`. */
  tools: "none" | "chat" | "earlier";
  earlierTools?: string[];
  /** The form has no fields for these, and passes on an earlier run's. */
  effort?: RowsRunDetails["effort"];
  recipe?: string;
  /** What an earlier run's schema has besides its fields, such as `$defs`. */
  keywords?: JsonObject;
  /** Empty for the suggested one. */
  output: string;
  /** The run that was last started from it, or that it was copied from. */
  callId: string;
}

export const BLANK_COLUMN: NewColumn = { name: "", type: "string", choices: "" };

const BLANK: RunDraft = {
  sheet: "",
  task: "",
  columns: [BLANK_COLUMN],
  model: "",
  tools: "none",
  output: "",
  callId: "",
};

export function readRunDraft(personId: string, chatId: string): RunDraft {
  const stored = parseJson(readDraft(`${personId}/rows/${chatId}`));
  return isJsonObject(stored) ? { ...BLANK, ...stored } : BLANK;
}

export function saveRunDraft(personId: string, chatId: string, draft: RunDraft): void {
  saveDraft(`${personId}/rows/${chatId}`, JSON.stringify(draft));
}

/** Throws what a schema cannot express. The server checks the rest. */
export function schemaOf({
  columns,
  keywords,
}: Pick<RunDraft, "columns" | "keywords">): JsonObject {
  const names = columns.map(({ name }) => name.trim());
  const repeated = names.find((name, at) => names.indexOf(name) < at);
  if (repeated !== undefined) throw new Error(`Two new columns are named ${quote(repeated)}.`);
  const properties = columns.map((column) => [column.name.trim(), propertyOf(column)] as const);
  const required = names.filter((_, at) => !columns[at]?.isOptional);
  return { ...keywords, type: "object", properties: Object.fromEntries(properties), required };
}

export function toolsOf({ tools, earlierTools }: RunDraft): string[] | undefined {
  return { none: [], chat: undefined, earlier: earlierTools }[tools];
}

function propertyOf({ name, type, choices, definition = {} }: NewColumn): Json {
  if (type === "earlier") return definition;
  if (type === "array") return { type, items: { type: "string" } };
  if (type !== "choice") return { type };
  const listed = choicesIn(choices);
  if (listed.length < 2)
    throw new Error(`Give ${quote(name)} two or more choices, with commas between them.`);
  return { type: "string", enum: listed };
}

function choicesIn(text: string): string[] {
  return [...new Set(text.split(",").flatMap((choice) => choice.trim() || []))];
}

/** Submitted unchanged, it starts the same run again. */
export function draftOf(callId: string, details: RowsRunDetails): RunDraft {
  const { sheet = "", task = "", model = "", effort, recipe, schema = {}, fields } = details;
  const { properties, required, ...keywords } = schema;
  const columns = fields.map((name) => {
    const column = columnOf(name, isJsonObject(properties) ? properties[name] : undefined);
    if (!Array.isArray(required) || !required.includes(name)) column.isOptional = true;
    return column;
  });
  const earlierTools = details.tools?.length ? details.tools : undefined;
  const tools = earlierTools ? "earlier" : details.tools ? "none" : "chat";
  return {
    sheet,
    task,
    model,
    effort,
    recipe,
    tools,
    earlierTools,
    keywords,
    columns,
    output: "",
    callId,
  };
}

function columnOf(name: string, definition: Json = {}): NewColumn {
  const listed = isJsonObject(definition) ? definition.enum : undefined;
  const choices = Array.isArray(listed)
    ? listed.filter((one) => typeof one === "string").join(", ")
    : "";
  const type = (Object.keys(COLUMN_TYPES) as ColumnType[])
    .filter((one) => one !== "choice" || choicesIn(choices).length > 1)
    .find(
      (one) =>
        JSON.stringify(propertyOf({ name, type: one, choices })) === JSON.stringify(definition),
    );
  return type ? { name, type, choices } : { name, type: "earlier", choices, definition };
}

/** It is no file's name yet, so that trying five rows never replaces an earlier run's output. */
export function suggestOutput(path: string, taken: string[]): string {
  const ending = ["csv", "tsv", "jsonl"].includes(extensionOf(path)) ? ".csv" : ".xlsx";
  const stems = taken.flatMap((name) =>
    name.endsWith(ending) ? name.slice(0, -ending.length) : [],
  );
  return uniqueName(`${baseName(path).replace(/\.\w+$/, "")}-results`, stems) + ending;
}

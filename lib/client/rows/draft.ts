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
  type: ColumnType;
  /** With commas between them. */
  choices: string;
}

export interface RunDraft {
  sheet: string;
  task: string;
  columns: NewColumn[];
  /** Empty for the usual one. */
  model: string;
  hasTools: boolean;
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
  hasTools: false,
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
export function schemaOf(columns: NewColumn[]): JsonObject {
  const names = columns.map(({ name }) => name.trim());
  const repeated = names.find((name, at) => names.indexOf(name) < at);
  if (repeated !== undefined) throw new Error(`Two new columns are named ${quote(repeated)}.`);
  const properties = columns.map((column) => [column.name.trim(), propertyOf(column)] as const);
  return { type: "object", properties: Object.fromEntries(properties), required: names };
}

function propertyOf({ name, type, choices }: NewColumn): JsonObject {
  if (type === "array") return { type, items: { type: "string" } };
  if (type !== "choice") return { type };
  const listed = new Set(choices.split(",").flatMap((choice) => choice.trim() || []));
  if (listed.size < 2)
    throw new Error(`Give ${quote(name)} two or more choices, with commas between them.`);
  return { type: "string", enum: [...listed] };
}

/** An agent's schema can say more than the form can, so each field gets the nearest type. */
export function draftOf(callId: string, details: RowsRunDetails): RunDraft {
  const { sheet = "", task = "", model = "", tools, schema, fields } = details;
  const properties = isJsonObject(schema?.properties) ? schema.properties : {};
  const columns = fields.map((name) => columnOf(name, properties[name]));
  return { ...BLANK, sheet, task, model, hasTools: tools?.length !== 0, columns, callId };
}

function columnOf(name: string, property: Json | undefined): NewColumn {
  const { type, enum: choices } = isJsonObject(property) ? property : {};
  if (Array.isArray(choices) && choices.every((choice) => typeof choice === "string"))
    return { name, type: "choice", choices: choices.join(", ") };
  if (type === "number" || type === "integer") return { name, type: "number", choices: "" };
  return { name, type: type === "boolean" || type === "array" ? type : "string", choices: "" };
}

/** It is no file's name yet, so that trying five rows never replaces an earlier run's output. */
export function suggestOutput(path: string, taken: string[]): string {
  const ending = ["csv", "tsv", "jsonl"].includes(extensionOf(path)) ? ".csv" : ".xlsx";
  const stems = taken.flatMap((name) =>
    name.endsWith(ending) ? name.slice(0, -ending.length) : [],
  );
  return uniqueName(`${baseName(path).replace(/\.\w+$/, "")}-results`, stems) + ending;
}

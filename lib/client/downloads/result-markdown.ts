import { isJsonObject, type Json } from "@/lib/util/json";
import { isSlowToParse } from "@/lib/util/markdown/blocks";

const MAX_HEADING_LEVEL = 6;
/** More do not fit on a page. */
const MAX_COLUMNS = 8;
const MAY_BE_SYNTAX = /[\\`*_~$<>&[\]|#=+@-]|(?<=^\s*\d+)[.)]|:(?=\/)|(?<=www)\./gim;

/** A result with fields, as a document. Its strings are data, apart from those that are `isMarkdown`. */
export function resultMarkdown(result: Json, isMarkdown: (text: string) => boolean): string {
  const isShort = (value: Json): boolean =>
    typeof value === "string"
      ? !value.includes("\n") && !isMarkdown(value)
      : value === null || typeof value !== "object";

  function blocksOf(value: Json, level: number): string[] {
    if (typeof value === "string" && isMarkdown(value)) return [value];
    if (value === null || typeof value !== "object") return String(value).split("\n").map(literal);
    if (Object.keys(value).length === 0) return ["none"];
    if (Array.isArray(value)) return listOf(value, level);
    const heading = "#".repeat(Math.min(level, MAX_HEADING_LEVEL));
    const fields = Object.entries(value);
    // After a heading, a short field would seem to belong to it.
    const short = fields.filter(([, field]) => isShort(field));
    const long = fields.filter(([, field]) => !isShort(field));
    return [
      ...short.map(([name, field]) => `**${literal(name)}:** ${literal(field)}`),
      ...long.flatMap(([name, field]) => [
        `${heading} ${literal(name)}`,
        ...blocksOf(field, level + 1),
      ]),
    ];
  }

  function listOf(items: Json[], level: number): string[] {
    if (items.every(isShort)) return items.map((item) => `- ${literal(item)}`);
    const table = tableOf(items);
    if (table) return [table];
    return items.flatMap((item) => ["---", ...blocksOf(item, level)]).slice(1);
  }

  function tableOf(items: Json[]): string | undefined {
    if (!items.every(isJsonObject) || !items.flatMap(Object.values).every(isShort))
      return undefined;
    const names = [...new Set(items.flatMap(Object.keys))];
    if (names.length === 0 || names.length > MAX_COLUMNS) return undefined;
    const rows = items.map((item) => names.map((name) => literal(item[name] ?? "")));
    const lines = [names.map(literal), names.map(() => "-"), ...rows];
    const table = lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
    return isSlowToParse(table) ? undefined : table;
  }

  return blocksOf(result, 2).join("\n\n");
}

/** By entities, since a backslash before a bracket would begin a formula. */
function literal(value: Json): string {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return text.trim().replace(MAY_BE_SYNTAX, (mark) => `&#${mark.charCodeAt(0)};`);
}

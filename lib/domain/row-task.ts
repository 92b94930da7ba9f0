import { Problem } from "@/lib/util/problem";
import { quote } from "./quoting";

const MAX_NAMED_COLUMNS = 50;

/** Returns what makes a row's task. A cell is put in as it is, and is never searched for more. */
export function compileTask(task: string, columns: string[]): (cells: string[]) => string {
  const pattern = placeholderPattern(columns);
  const places = new Map<string, number>();
  for (const [placeholder, name = ""] of task.matchAll(pattern)) {
    const place = placeOf(name, columns);
    if (place < 0) throw refusal(`there is no column named ${quote(name.trim())}`, columns);
    places.set(placeholder, place);
  }
  if (places.size === 0)
    throw refusal("it has no {{Column name}}, so every row would get the same one", columns);
  return (cells) => task.replace(pattern, (found) => cells[places.get(found) ?? -1] ?? "");
}

/** The places of the columns that a task names. */
export function namedColumns(task: string, columns: string[]): number[] {
  return [...task.matchAll(placeholderPattern(columns))].map(([, name = ""]) =>
    placeOf(name, columns),
  );
}

export function placeholderOf(column: string): string {
  return `{{${plain(column)}}}`;
}

/** Braces end a name, unless it is that of a column which has some. */
function placeholderPattern(columns: string[]): RegExp {
  const braced = columns
    .filter((column) => /[{}]/.test(column))
    .map((column) => plain(column).replace(/\W/g, "\\$&"));
  return new RegExp(`\\{\\{(${[...braced, "[^{}]+"].join("|")})\\}\\}`, "g");
}

function placeOf(name: string, columns: string[]): number {
  if (columns.includes(name)) return columns.indexOf(name);
  return columns.findIndex((column) => plain(column) === plain(name));
}

/** A header can hold a line break, or an accent in another form, which nobody types. */
function plain(name: string): string {
  return name.normalize().replace(/\s+/g, " ").trim();
}

function refusal(fault: string, columns: string[]): Problem {
  const named = columns.slice(0, MAX_NAMED_COLUMNS).map((column) => quote(column));
  const more = columns.length > named.length ? ` and ${columns.length - named.length} more` : "";
  return new Problem(400, `task: ${fault}. The columns are ${named.join(", ")}${more}.`);
}

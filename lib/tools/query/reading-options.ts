import { Problem } from "@/lib/util/problem";
import type { ReadingOptions } from "./engine";

const OPTIONS =
  "sheet='Name', header=3 (its row, or 0 for none), dates='dmy' or 'mdy', decimal='.' or ',', missing=['TBD'], and all_rows=true (to keep totals and notes)";

/** The options of `read_table`, from the words that follow each name. */
export function readingOptions(given: Record<string, string[]>): ReadingOptions {
  const options: ReadingOptions = {};
  for (const [name, values] of Object.entries(given)) {
    const value = values.join();
    if (name === "sheet" || name === "sheet_name") options.sheet = value;
    else if (name === "all_rows") options.keepsAllRows = /^true$/i.test(value);
    else if (name === "missing") options.missing = values;
    else if (name === "dates" && (value === "dmy" || value === "mdy")) options.order = value;
    else if (name === "decimal" && (value === "." || value === ",")) options.decimal = value;
    else if (name === "header" && /^(\d+|false)$/i.test(value)) options.header = Number(value) || 0;
    else if (name !== "header" || !/^true$/i.test(value)) {
      throw new Problem(400, `read_table cannot take ${name}=${value}. It takes ${OPTIONS}.`);
    }
  }
  return options;
}

// DuckDB shows the syntax tree only of some queries (not of a PIVOT), so files are found by tokens.
import { Problem } from "@/lib/util/problem";
import type { Source } from "./engine";
import { readingOptions } from "./reading-options";

export type FileReference = Omit<Source, "paths" | "isGlob">;

/** A reference, and the tokens that it stands for. */
interface Found extends FileReference {
  first: number;
  last: number;
}

const TOKEN =
  /--.*|\/\*[^]*?(?:\*\/|$)|\be'(?:[^'\\]|\\[^]|'')*'|'(?:[^']|'')*'|"(?:[^"]|"")*"|\$(\w*)\$[^]*?(?:\$\1\$|$)|[\p{L}\p{N}_.]+|:=|=>|\S/giu;
const ASSIGNS = /^(=|:=|=>)$/;
const COMMENT = /^(--|\/\*)/;
const BEFORE_TABLE = /^(from|join|pivot|unpivot|describe|summarize|table)$/i;
/** After these, a comma no longer separates tables. */
const AFTER_TABLES = /^(select|where|group|having|window|qualify|order|limit|values)$/i;
/** In these functions, FROM is followed by a value. */
const VALUE_FUNCTION = /^(extract|trim|substring|overlay)$/i;
const DATA_FILE = /\.(csv|tsv|txt|json|jsonl|ndjson|parquet|xls[xmb]?|ods)("$|#|$)/i;
const READER = /^(read_(csv|json|ndjson|parquet|text|blob)\w*|parquet_\w+|sniff_csv)$/i;
/** With no option but `header = true`, these mean the same as the file's name alone. */
const TABLE_READER = /^read_(csv|json|ndjson|parquet)(_auto)?$/i;

/** The SQL without its last semicolon, cut where it names files. */
export function splitAtFiles(sql: string): (string | FileReference)[] {
  const tokens = [...sql.matchAll(TOKEN)]
    .map(({ 0: text, index }) => ({ text, start: index, end: index + text.length }))
    .filter(({ text }) => !COMMENT.test(text));
  while (tokens.at(-1)?.text === ";") tokens.pop();
  const words = tokens.map(({ text }) => text);
  const parts: (string | FileReference)[] = [];
  let done = 0;
  for (const { first, last, ...reference } of tablePositions(words).flatMap(referencesIn(words))) {
    parts.push(sql.slice(done, tokens[first]?.start), reference);
    done = tokens[last]?.end ?? done;
  }
  return [...parts, sql.slice(done, tokens.at(-1)?.end)];
}

function tablePositions(words: string[]): number[] {
  const positions: number[] = [];
  const outer: (typeof level)[] = [];
  let level = { listsTables: false, takesValues: false };
  for (const [at, word] of words.entries()) {
    const before = words[at - 1] ?? "";
    if ("([{".includes(word)) {
      outer.push(level);
      level = { listsTables: false, takesValues: VALUE_FUNCTION.test(before) };
      // A join in brackets.
      if (positions.at(-1) === at) positions.push(at + 1);
    } else if (")]}".includes(word)) level = outer.pop() ?? level;
    else if (AFTER_TABLES.test(word)) level.listsTables = false;
    else if (word === "," && level.listsTables) positions.push(at + 1);
    else if (BEFORE_TABLE.test(word) && !level.takesValues && !/^(distinct|as)$/i.test(before)) {
      if (/^from$/i.test(word)) level.listsTables = true;
      positions.push(at + 1);
    }
  }
  return positions;
}

function referencesIn(words: string[]): (at: number) => Found[] {
  return (at) => {
    const word = words[at] ?? "";
    if (isString(word) || DATA_FILE.test(word)) {
      return [{ name: unquote(word), options: {}, isRaw: false, first: at, last: at }];
    }
    if (words[at + 1] !== "(") return [];
    if (/^read_(table|xlsx|excel)$/i.test(word)) return [tableCall(words, at)];
    if (!READER.test(word)) return [];
    const argument = words[at + 2] ?? "";
    const close = words.indexOf(")", at);
    const isPlain = /^(,header(:?=|=>)true)?$/i.test(words.slice(at + 3, close).join(""));
    if (TABLE_READER.test(word) && isString(argument) && close > at && isPlain) {
      return [{ name: unquote(argument), options: {}, isRaw: false, first: at, last: close }];
    }
    const last = argument === "[" ? words.indexOf("]", at) : at + 2;
    return words.slice(at, last + 1).flatMap((file, offset) => {
      const place = { first: at + offset, last: at + offset };
      return isString(file) ? [{ name: unquote(file), options: {}, isRaw: true, ...place }] : [];
    });
  };
}

/** `read_table('sales.csv', dates = 'dmy')`. Models also know `read_xlsx`, from an extension. */
function tableCall(words: string[], at: number): Found {
  const last = words.indexOf(")", at);
  const [file = "", ...rest] = words.slice(at + 2, last);
  if (!isString(file)) throw new Problem(400, `${words[at]} takes a file's name in single quotes.`);
  const given: Record<string, string[]> = {};
  // A value with no name is a sheet's.
  let values: string[] = [];
  if (isString(rest[1] ?? "")) given.sheet = values;
  for (const [index, word] of rest.entries()) {
    if (ASSIGNS.test(rest[index + 1] ?? "")) given[word.toLowerCase()] = values = [];
    else if (!ASSIGNS.test(word) && !",[]".includes(word)) values.push(unquote(word));
  }
  return { name: unquote(file), options: readingOptions(given), isRaw: false, first: at, last };
}

function isString(word: string): boolean {
  return word.length > 1 && word.startsWith("'");
}

function unquote(word: string): string {
  const [quote] = /^['"]/.exec(word) ?? [];
  return quote ? word.slice(1, -1).replaceAll(quote + quote, quote) : word;
}

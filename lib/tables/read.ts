import { isBinary } from "@/lib/domain/files";
import { decodeText, encodingOf } from "@/lib/util/decode-text";
import { Problem } from "@/lib/util/problem";
import { dialectOf, parseCsv } from "./csv";
import { parseJsonRows } from "./json-rows";
import { isContainer, type Workbook } from "./workbook";

/** Many programs export a page or an XML file, and call it .xls. */
const MARKUP = /^\s*<(?:\?xml|!doctype html|html|table)/i;
/** The one sheet of a file that has no sheets. */
const ONLY_SHEET = "Sheet1";

/** A workbook, CSV, TSV, JSON Lines or a JSON list of objects. Its content tells which. */
export async function readWorkbook(bytes: Uint8Array): Promise<Workbook> {
  if (isSpreadsheet(bytes)) return (await import("./spreadsheet")).readSpreadsheet(bytes);
  const encoding = encodingOf(bytes);
  const text = decodeText(bytes, encoding);
  if (text.startsWith("%PDF-") || (isBinary(bytes) && /[^\P{Cc}\s]/u.test(text.slice(0, 999)))) {
    throw new Problem(422, "It is not a workbook, CSV or JSON.");
  }
  const leftOut = encodingNotes(encoding);
  const records = parseJsonRows(text);
  if (records) return { sheets: [{ name: ONLY_SHEET, rows: records, isRecords: true }], leftOut };
  const dialect = dialectOf(text);
  return { sheets: [{ name: ONLY_SHEET, rows: parseCsv(text, dialect) }], leftOut, dialect };
}

/** The start of a file is enough. */
export function isSpreadsheet(bytes: Uint8Array): boolean {
  return isContainer(bytes) || MARKUP.test(new TextDecoder().decode(bytes.subarray(0, 100)));
}

export function encodingNotes(encoding: string): string[] {
  return encoding.startsWith("UTF-")
    ? []
    : [`It is not UTF-8, and was read as ${encoding}. If letters are wrong, save it as UTF-8.`];
}

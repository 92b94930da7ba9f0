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
  const opening = new TextDecoder().decode(bytes.subarray(0, 100));
  if (isContainer(bytes) || MARKUP.test(opening)) {
    return (await import("./spreadsheet")).readSpreadsheet(bytes);
  }
  const encoding = encodingOf(bytes);
  const text = decodeText(bytes, encoding);
  if (opening.startsWith("%PDF-") || (isBinary(bytes) && /[^\P{Cc}\s]/u.test(text.slice(0, 999)))) {
    throw new Problem(422, "It is not a workbook, CSV or JSON.");
  }
  const leftOut = encoding.startsWith("UTF-")
    ? []
    : [`It is not UTF-8, and was read as ${encoding}. If letters are wrong, save it as UTF-8.`];
  const records = parseJsonRows(text);
  if (records) return { sheets: [{ name: ONLY_SHEET, rows: records }], leftOut };
  const dialect = dialectOf(text);
  return { sheets: [{ name: ONLY_SHEET, rows: parseCsv(text, dialect) }], leftOut, dialect };
}

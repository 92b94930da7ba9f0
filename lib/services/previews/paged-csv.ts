import { ROWS_PER_PAGE } from "@/lib/domain/previews";
import { dialectOf, parseCsv } from "@/lib/tables/csv";
import type { CsvDialect } from "@/lib/tables/workbook";
import { decodeText, encodingOf } from "@/lib/util/decode-text";
import { Problem } from "@/lib/util/problem";
import type { PagedSheet } from "./paged-sheet";

const OPENING_BYTES = 256_000;
const MAX_PAGE_BYTES = 4_000_000;
/** After so many, other requests get a turn. */
const BYTES_PER_TURN = 2_000_000;
const QUOTE = '"'.charCodeAt(0);

/** Parses only the page that is asked for, so that a CSV of any length costs little memory. */
export async function pagedCsv(file: Uint8Array, pause: () => Promise<void>): Promise<PagedSheet> {
  const encoding = encodingOf(file.subarray(0, OPENING_BYTES), file.length <= OPENING_BYTES);
  // Rows are found by single bytes.
  if (/^UTF-(16|32)/.test(encoding)) {
    return pagedCsv(new TextEncoder().encode(decodeText(file, encoding)), pause);
  }
  const dialect = dialectOf(decodeText(file.subarray(0, OPENING_BYTES), encoding));
  const lineEnd = dialect.newline === "\r" ? 13 : 10;
  const bytes = dialect.namesSeparator ? file.subarray(file.indexOf(lineEnd) + 1) : file;
  const { starts, rows, columns } = await findPages(bytes, dialect, lineEnd, pause);
  return {
    name: "Sheet1",
    rows,
    columns,
    pageAt(page) {
      const part = bytes.subarray(starts[page] ?? bytes.length, starts[page + 1]);
      if (part.length > MAX_PAGE_BYTES)
        throw new Problem(422, "Its rows are too long for a table.");
      // An opening of plain ASCII says nothing about the rest.
      const text = encoding === "UTF-8" ? decodeText(part) : decodeText(part, encoding);
      return parseCsv(text, { ...dialect, namesSeparator: false });
    },
  };
}

async function findPages(
  bytes: Uint8Array,
  { separator }: CsvDialect,
  lineEnd: number,
  pause: () => Promise<void>,
): Promise<{ starts: number[]; rows: number; columns: number }> {
  const cellEnd = separator.charCodeAt(0);
  const starts = [0];
  let [rows, columns, cells] = [0, 1, 1];
  // A quotation mark counts at a cell's start, and right after a closing one, which it doubles.
  let [isQuoted, mayQuote] = [false, true];
  const scan = (from: number, to: number): void => {
    for (let at = from; at < to; at++) {
      const byte = bytes[at];
      if (byte === QUOTE && mayQuote) isQuoted = !isQuoted;
      else if (isQuoted) continue;
      else if (byte === cellEnd) {
        columns = Math.max(columns, ++cells);
        mayQuote = true;
      } else if (byte !== lineEnd) mayQuote = false;
      else {
        cells = 1;
        mayQuote = true;
        if (++rows % ROWS_PER_PAGE === 0) starts.push(at + 1);
      }
    }
  };
  const hasByteOrderMark = bytes.subarray(0, 3).join() === "239,187,191";
  for (let from = hasByteOrderMark ? 3 : 0; from < bytes.length; from += BYTES_PER_TURN) {
    if (from >= BYTES_PER_TURN) await pause();
    scan(from, Math.min(from + BYTES_PER_TURN, bytes.length));
  }
  return { starts, rows: rows + Number(bytes.at(-1) !== lineEnd), columns };
}

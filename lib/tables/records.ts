import { cellText, meaningOf } from "./cell-text";
import { isValue } from "./header";
import {
  conventionsOf,
  parseAs,
  spellingOf,
  spoiltBy,
  type Conventions,
  type Spelling,
} from "./spelling";
import { nameRows, type Table } from "./table";
import { detailsOf, isBlank, valueOf, type Cell, type CellValue, type Workbook } from "./workbook";

type ColumnType = Spelling["type"];

export interface TypedColumn {
  name: string;
  type: ColumnType;
  /** Why a column that looks like numbers or dates is left as text. */
  doubt?: string;
}

/** A table's values. Dates are text, as `2024-03-01` or `2024-03-01 09:30:00`. */
export interface Records {
  columns: TypedColumn[];
  rows: CellValue[][];
}

/** Gives each column one type. `given` settles what the file leaves in doubt. */
export function recordsOf(workbook: Workbook, table: Table, given: Conventions = {}): Records {
  const cells = cellsByColumn(table);
  const texts = cells.map((column) => column.flatMap((cell) => textToParse(cell) ?? []));
  const found = conventionsOf(texts, workbook.dialect?.separator);
  const conventions = {
    decimal: given.decimal ?? found.decimal,
    order: given.order ?? found.order,
  };
  const typed = cells.map((column, x) =>
    typeColumn(column, table.rows, texts[x] ?? [], conventions),
  );
  return {
    columns: table.columns.map(({ name }, x) => ({ name, type: "text", ...typed[x]?.kind })),
    rows: table.rows.map((_, y) => typed.map(({ values }) => values[y] ?? null)),
  };
}

/** A label that is merged over several rows belongs to each of them. A number is counted once. */
function cellsByColumn({ sheet, header, columns, rows }: Table): Cell[][] {
  return columns.map(({ index }) => {
    const labels = new Map<number, Cell>();
    for (const { top, bottom, left } of sheet.merges ?? []) {
      const label = left === index && top > header ? sheet.rows[top]?.[left] : undefined;
      if (!label || (isValue(label) && !isDate(label))) continue;
      for (let y = top; y <= Math.min(bottom, sheet.rows.length); y++) labels.set(y, label);
    }
    return rows.map((y) => labels.get(y) ?? sheet.rows[y]?.[index] ?? null);
  });
}

function kindOf(cell: Cell): string {
  const { value, format } = detailsOf(cell);
  return typeof value === "number" && format ? meaningOf(format).kind : typeof value;
}

function isDate(cell: Cell): boolean {
  return kindOf(cell) === "date";
}

function isStoredNumber(cell: Cell): boolean {
  return ["number", "percent"].includes(kindOf(cell));
}

/** A stored number needs no reading. Anything else is judged by its text. */
function textToParse(cell: Cell): string | undefined {
  return isStoredNumber(cell) || isBlank(cell) ? undefined : cellText(cell);
}

function typeColumn(
  cells: Cell[],
  rows: number[],
  texts: string[],
  conventions: Conventions,
): { kind: Omit<TypedColumn, "name">; values: CellValue[] } {
  const spelling = cells.some(isStoredNumber)
    ? spellingBesideNumbers(texts, conventions)
    : spellingOf(texts, conventions);
  const parsed = new Map<string, CellValue>();
  const values = cells.map((cell) => {
    if (isBlank(cell)) return null;
    if (spelling.type === "number" && isStoredNumber(cell)) return valueOf(cell);
    const text = cellText(cell);
    if (spelling.type === "text") return text.trim();
    if (!parsed.has(text)) parsed.set(text, parseAs(spelling, text) ?? null);
    return parsed.get(text) ?? null;
  });
  if (spelling.type !== "text") return { kind: { type: spelling.type }, values };
  const { doubt, stray } = spelling;
  const where = stray && nameRows(rows.filter((_, at) => values[at] === stray));
  return { kind: { type: "text", doubt: where ? `${doubt}, in ${where}` : doubt }, values };
}

/** In a workbook, some of a column's numbers may be stored as text. */
function spellingBesideNumbers(texts: string[], conventions: Conventions): Spelling {
  const spelling = spellingOf(["0", "-0", ...texts], conventions);
  if (spelling.type === "number" || "doubt" in spelling) return spelling;
  const stray = texts.find((text) => spellingOf(["0", text]).type !== "number");
  return stray === undefined ? spelling : spoiltBy(stray.trim(), "number");
}

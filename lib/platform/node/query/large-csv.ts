import { DuckDBScalarFunction, INTEGER, VARCHAR, type DuckDBConnection } from "@duckdb/node-api";
import { cellText } from "@/lib/tables/cell-text";
import { conventionsOf } from "@/lib/tables/spelling";
import { TOTAL_LABEL } from "@/lib/tables/totals";
import type { ReadingOptions } from "@/lib/tools/query/engine";
import { CsvColumn } from "./csv-column";
import type { CsvLayout } from "./csv-layout";
import { identifier, literal, rowsOf } from "./database";
import { doubtNotes, missingNotes, type FileTable } from "./file-table";

const MORE_VALUES = 1_000;

/** CSV files that are too large to parse here. DuckDB splits them, and guesses at nothing. */
export class LargeCsvTables {
  /** Of the current query. */
  private columns: CsvColumn[] = [];

  constructor(private readonly database: DuckDBConnection) {
    const convert = DuckDBScalarFunction.create({
      name: "convert_cell",
      parameterTypes: [INTEGER, VARCHAR],
      returnType: VARCHAR,
      mainFunction: (info, input, output) => {
        const [ids, texts] = [input.getColumnVector(0), input.getColumnVector(1)];
        for (let row = 0; row < input.rowCount; row++) {
          const text = texts.getItem(row) as string | null;
          const value = text && this.columns[ids.getItem(row) as number]?.convert(text);
          if (value === undefined) return info.setError(`${JSON.stringify(text)} does not fit.`);
          output.setItem(row, value);
        }
        output.flush();
      },
    });
    database.registerScalarFunction(convert);
  }

  forget(): void {
    this.columns = [];
  }

  async read(file: string, layout: CsvLayout, options: ReadingOptions): Promise<FileTable> {
    const { dialect, table } = layout;
    const source = textSource(file, layout, options.missing ?? []);
    const columns = table.columns.map(({ name, index }) => {
      const column = new CsvColumn(name, `c${index}`);
      const texts = table.rows.map((y) => cellText(table.sheet.rows[y]?.[index]));
      column.texts.push(...new Set(texts.filter((text) => !options.missing?.includes(text))));
      return column;
    });
    const firstId = this.columns.push(...columns) - columns.length;

    let hasGaps = false;
    const judge = (): FileTable => {
      const texts = columns.map((column) => column.texts);
      const { decimal, order } = conventionsOf(texts, dialect.separator);
      for (const column of columns) column.judge({ decimal, order, ...options });
      const typed = columns.map((column, x) => {
        const value = column.expression(`convert_cell(${firstId + x}, ${column.field})`);
        return `${value} AS ${identifier(column.name)}`;
      });
      const filter = (!hasGaps && gapAlarm(file, columns)) || rowFilter(file, columns, options);
      return {
        select: `SELECT ${typed.join()} ${source} WHERE ${filter}`,
        notes: [
          ...table.notes,
          ...columns.flatMap((one) => missingNotes({ name: one.name, ...one.spelling }, one.texts)),
          ...doubtNotes(columns.map(({ name, spelling }) => ({ name, ...spelling }))),
        ],
        revise,
      };
    };
    const revise = async (error: string): Promise<FileTable | undefined> => {
      const foundGap = !hasGaps && error.includes(gapIn(file));
      hasGaps ||= foundGap;
      const misfits = columns.filter(({ hasMisfit }) => hasMisfit);
      for (const column of misfits) {
        column.texts.push(
          ...(await rowsOf<string[]>(this.database, column.surveyOf(source))).flat(),
        );
      }
      return foundGap || misfits.length > 0 ? judge() : undefined;
    };

    const first = judge();
    const unsettled = columns.filter(({ needsMoreValues }) => needsMoreValues);
    if (unsettled.length === 0) return first;
    const samples = unsettled.map(({ field }) => `unnest(approx_top_k(${field}, ${MORE_VALUES}))`);
    for (const row of await rowsOf(this.database, `SELECT ${samples.join()} ${source}`)) {
      for (const [x, text] of row.entries()) {
        if (typeof text === "string") unsettled[x]?.texts.push(text);
      }
    }
    return judge();
  }
}

const gapIn = (file: string): string => `An empty cell in ${file}`;

/**
 * `rowFilter` reads every column, which most files can be spared. A row that it would stop has a gap
 * in the first column, or else has a label there and a gap where other rows have words or a date.
 */
function gapAlarm(file: string, [first, ...others]: CsvColumn[]): string | undefined {
  const isFilled = ({ texts }: CsvColumn): boolean => !texts.includes("");
  const other = others.find((one) => isFilled(one) && one.spelling.type !== "number") ?? others[0];
  if (!first || !other || !isFilled(first) || !isFilled(other)) return undefined;
  const hasGap = `${first.field} IS NULL OR ${other.field} IS NULL`;
  return `CASE WHEN ${hasGap} THEN error(${literal(gapIn(file))}) ELSE true END`;
}

/** Drops rows of empty cells. A subtotal fails in the way that DuckDB's errors about a file do. */
function rowFilter(file: string, columns: CsvColumn[], options: ReadingOptions): string {
  const fields = columns.map(({ field }) => field);
  const isFull = fields.map((field) => `${field} IS NOT NULL`).join(" AND ");
  const first = `coalesce(${fields.join()})`;
  if (options.keepsAllRows) return `${first} IS NOT NULL`;
  const row = `concat_ws('|', ${fields.join()})`;
  const isTotal = `regexp_matches(trim(${first}), ${literal(TOTAL_LABEL.source)}, 'i') AND regexp_full_match(${row}, '[^|]*[|]\\PL+')`;
  const refusal = `error('It has a row of totals: ' || ${row} || ${literal(`\nfile = ${file}`)})`;
  return `CASE WHEN ${isFull} THEN true WHEN ${isTotal} THEN ${refusal} ELSE ${first} IS NOT NULL END`;
}

function textSource(file: string, { dialect, table }: CsvLayout, missing: string[]): string {
  const { sheet, header, rows } = table;
  const width = sheet.rows[rows[0] ?? header]?.length ?? 0;
  const fields = Array.from({ length: width }, (_, x) => `c${x}: 'VARCHAR'`);
  const options = [
    "auto_detect = false, header = false, strict_mode = true",
    `quote = '"', escape = '"', delim = ${literal(dialect.separator)}`,
    `skip = ${header + (dialect.namesSeparator ? 2 : 1)}`,
    `nullstr = [${["", ...missing].map(literal).join()}]`,
    `columns = {${fields.join()}}`,
  ];
  return `FROM read_csv(${literal(file)}, ${options.join()})`;
}

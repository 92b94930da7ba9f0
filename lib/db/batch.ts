import { getTableColumns, getTableName } from "drizzle-orm";
import { getTableConfig, type SQLiteColumn, type SQLiteTable } from "drizzle-orm/sqlite-core";
import { required } from "@/lib/util/assert";
import type { Statement } from "./connection";

/** Rows travel as one JSON parameter, which the edge caps at 2 MB. */
const MAX_PARAMETER_CHARS = 500_000;

type Row = Record<string, unknown>;

/** One SQL statement that writes any number of rows. */
export interface BulkWrite<Shape, Field extends keyof Shape = keyof Shape> {
  sql: string;
  fields: Field[];
  /** Rows with the same identity replace each other within a batch. Absent for inserts. */
  identify?: (row: Shape) => string;
  /** The same update, of only these of its fields. Undefined if that leaves none. */
  narrowedTo?: (changed: Set<string>) => BulkWrite<Shape, Field> | undefined;
}

function valueAt(column: SQLiteColumn, index: number): string {
  return column.dataType === "json" ? `nullif(value -> ${index}, 'null')` : `value ->> ${index}`;
}

export function bulkInsert<Table extends SQLiteTable>(
  table: Table,
): BulkWrite<Table["$inferSelect"]> {
  const columns: Record<string, SQLiteColumn> = getTableColumns(table);
  const names = Object.values(columns).map((column) => `"${column.name}"`);
  const values = Object.values(columns).map(valueAt);
  return {
    sql: `insert into ${getTableName(table)} (${names.join()}) select ${values.join()} from json_each(?)`,
    fields: Object.keys(columns),
  };
}

/** Inserts rows, or adds their numbers to those of the row with the same composite key. */
export function bulkAdd<Table extends SQLiteTable>(table: Table): BulkWrite<Table["$inferSelect"]> {
  const { columns, primaryKeys } = getTableConfig(table);
  const key = required(primaryKeys[0], "a table of sums has a composite key");
  const sums = columns
    .filter(({ name }) => !key.columns.some((column) => column.name === name))
    .map(({ name }) => `"${name}" = "${name}" + excluded."${name}"`);
  const { sql, fields } = bulkInsert(table);
  // Without a `where`, SQLite reads the `on` as part of a join.
  return { sql: `${sql} where true on conflict do update set ${sums.join()}`, fields };
}

/** Sets `changing` on the rows with the same primary key. */
export function bulkUpdate<
  Table extends SQLiteTable,
  Field extends keyof Table["$inferSelect"] & string,
>(table: Table, changing: Field[]): BulkWrite<Table["$inferSelect"], Field> {
  const name = getTableName(table);
  const columns: Record<string, SQLiteColumn> = getTableColumns(table);
  const compositeKey = getTableConfig(table).primaryKeys[0]?.columns.map((column) => column.name);
  const keys = Object.entries(columns)
    .filter(([, column]) => column.primary || compositeKey?.includes(column.name))
    .map(([field]) => field);
  const identify = (row: Row): string => keys.map((key) => row[key]).join("/");

  function setting(set: Field[]): BulkWrite<Table["$inferSelect"], Field> {
    const fields = [...(keys as Field[]), ...set];
    const equations = fields.map((field, at) => {
      const column = required(columns[field], "each field is a column");
      return `"${column.name}" = ${valueAt(column, at)}`;
    });
    const matches = equations.slice(0, keys.length).map((equation) => `${name}.${equation}`);
    return {
      sql: `update ${name} set ${equations.slice(keys.length).join()} from json_each(?) where ${matches.join(" and ")}`,
      fields,
      identify,
      narrowedTo(changed) {
        const left = set.filter((field) => changed.has(field));
        return left.length > 0 ? setting(left) : undefined;
      },
    };
  }
  return setting(changing);
}

/** Gathers the writes of many decisions into few statements: inserts, updates, then the rest. */
export class Batch {
  private readonly rows = new Map<BulkWrite<Row>, Map<string | number, Row>>();
  private readonly patched = new Map<BulkWrite<Row>, Set<string>>();
  private readonly others: Statement[] = [];

  add<Shape extends Row>(write: BulkWrite<Shape>, row: Shape): void {
    const kind = write as unknown as BulkWrite<Row>;
    const rows = this.rows.get(kind) ?? new Map<string | number, Row>();
    this.rows.set(kind, rows.set(write.identify?.(row) ?? rows.size, row));
  }

  /** As `add`, but a field that no patch of the batch names is not written, nor are its indexes. */
  patch<Shape extends Row>(write: BulkWrite<Shape>, row: Shape, patch: Partial<Shape>): void {
    const kind = write as unknown as BulkWrite<Row>;
    const fields = this.patched.get(kind) ?? new Set<string>();
    for (const field in patch) fields.add(field);
    this.patched.set(kind, fields);
    this.add(write, row);
  }

  addStatements(statements: Statement[]): void {
    this.others.push(...statements);
  }

  statements(): Statement[] {
    const bulk = [...this.rows]
      .toSorted(([a], [b]) => Number(!!a.identify) - Number(!!b.identify))
      .flatMap(([write, rows]) => {
        const patched = this.patched.get(write);
        const needed = patched
          ? required(write.narrowedTo, "only updates are patched")(patched)
          : write;
        return needed ? statementsFor(needed, rows.values()) : [];
      });
    return [...bulk, ...this.others];
  }
}

function statementsFor({ sql, fields }: BulkWrite<Row>, rows: Iterable<Row>): Statement[] {
  const chunks: string[][] = [];
  let chunk: string[] = [];
  let room = 0;
  for (const row of rows) {
    const json = JSON.stringify(fields.map((field) => row[field]));
    if (json.length > room) {
      chunk = [];
      chunks.push(chunk);
      room = MAX_PARAMETER_CHARS;
    }
    chunk.push(json);
    room -= json.length;
  }
  return chunks.map((values) => ({ sql, args: [`[${values.join()}]`] }));
}

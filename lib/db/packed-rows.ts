import { getTableColumns, sql, type SQL } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";

/**
 * Selects each whole row of a table as one JSON value. libSQL's client spends about a microsecond
 * on every value that it hands over, so wide rows arrive several times sooner this way.
 */
export function packedRow<Table extends SQLiteTable>(
  table: Table,
): { row: SQL<Table["$inferSelect"]> } {
  const columns = Object.entries<SQLiteColumn>(getTableColumns(table));
  const values = columns.map(([, column]) =>
    isJson(column) ? sql`json(${column})` : sql`${column}`,
  );
  const unpack = (json: string): Table["$inferSelect"] => {
    const stored = JSON.parse(json) as unknown[];
    const row: Record<string, unknown> = {};
    for (const [at, [field, column]] of columns.entries()) {
      const value = stored[at];
      row[field] = value === null || isJson(column) ? value : column.mapFromDriverValue(value);
    }
    return row;
  };
  return { row: sql`json_array(${sql.join(values, sql`, `)})`.mapWith(unpack) };
}

/** The rows of a query that selects `packed(table)`. */
export async function unpackRows<Row>(query: PromiseLike<{ row: Row }[]>): Promise<Row[]> {
  return (await query).map(({ row }) => row);
}

/** A list for `in`, as one parameter however long it is. */
export function sqlList(values: readonly string[]): SQL {
  return sql`(select value from json_each(${JSON.stringify(values)}))`;
}

function isJson(column: SQLiteColumn): boolean {
  return column.dataType === "json";
}

import type { Records } from "@/lib/tables/records";

/** `notes` say what the rows lack of their file, such as its totals. */
export type Table = Records & { notes: string[] };

/** Its answer may be shared, and must not be changed. */
export type ReadTable = (bytes: Uint8Array, sheet?: string) => Promise<Table>;

export const readTable: ReadTable = async (bytes, sheet) => {
  const [{ readWorkbook }, { findTable }, { recordsOf }] = await Promise.all([
    import("@/lib/tables/read"),
    import("@/lib/tables/table"),
    import("@/lib/tables/records"),
  ]);
  const workbook = await readWorkbook(bytes);
  const table = findTable(workbook, { sheet });
  return { ...recordsOf(workbook, table), notes: table.notes };
};

/** A large workbook takes seconds to read, and the next chart, size or theme mostly has the same. */
export function keepingLast(read: ReadTable): ReadTable {
  let last: { bytes: Uint8Array; sheet?: string; table: Table } | undefined;
  return async (bytes, sheet) => {
    if (!last || last.sheet !== sheet || !isSame(last.bytes, bytes)) {
      last = { bytes, sheet, table: await read(bytes, sheet) };
    }
    return last.table;
  };
}

function isSame(one: Uint8Array, other: Uint8Array): boolean {
  return one.length === other.length && one.every((byte, at) => byte === other[at]);
}

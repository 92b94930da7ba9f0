import { readWorkbook } from "@/lib/tables/read";
import { recordsOf } from "@/lib/tables/records";
import { findTable } from "@/lib/tables/table";

export async function open(content: string | Uint8Array, sheet?: string, headerRow?: number) {
  const workbook = await readWorkbook(typeof content === "string" ? Buffer.from(content) : content);
  const table = findTable(workbook, { sheet, header: headerRow });
  return { workbook, table, ...recordsOf(workbook, table) };
}

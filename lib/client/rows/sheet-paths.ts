import { extensionOf } from "@/lib/domain/files";

/** The files that the page offers a run over. The server goes by a file's content. */
export const SHEET_EXTENSIONS = ["csv", "tsv", "xlsx", "xlsm", "xlsb", "xls", "ods", "jsonl"];

export function isSheetPath(path: string): boolean {
  return SHEET_EXTENSIONS.includes(extensionOf(path));
}

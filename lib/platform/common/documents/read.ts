import { formatOf, type DocumentText } from "@/lib/domain/documents";
import { Problem } from "@/lib/util/problem";
import { textOfWorkbook } from "../attachments/workbook";
import type { Libraries } from "./libraries";
import { readPdf } from "./pdf";

export async function readDocument(
  bytes: Uint8Array,
  libraries: Libraries,
): Promise<DocumentText | null> {
  if (formatOf(bytes) === "pdf") return readPdf(bytes, await libraries.liteparse());
  const anydoc = await libraries.anydoc();
  const format = anydoc.formatFromBytes(bytes);
  if (format === undefined || format === "csv") return null;
  try {
    if (format === "xlsx" || format === "ods") {
      return { format: "workbook", text: await textOfWorkbook(bytes), leftOut: [] };
    }
    return { format, text: anydoc.toMarkdownBytes(bytes, format), leftOut: [] };
  } catch {
    throw new Problem(422, "It is damaged.");
  }
}

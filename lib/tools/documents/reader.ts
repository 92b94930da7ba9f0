import type { DocumentText, Picture } from "@/lib/domain/documents";
import type { Workbook } from "@/lib/tables/workbook";

/**
 * Reads files by their content, never by their name, as far from other work as the platform
 * allows. A file that is damaged, locked or too large is refused with a `Problem` that says so.
 */
export interface DocumentReader {
  /** Null for what is no document, such as text, an image or an ordinary zip. */
  read(bytes: Uint8Array, signal: AbortSignal): Promise<DocumentText | null>;
  /** A page of a PDF or a TIFF, counted from 1, or any other image as its page 1. */
  picture(bytes: Uint8Array, page: number, signal: AbortSignal): Promise<Picture>;
  /** The cells of a workbook, or of CSV, TSV or JSON rows. */
  workbook(bytes: Uint8Array, signal: AbortSignal): Promise<Workbook>;
}

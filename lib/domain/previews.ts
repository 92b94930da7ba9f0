import { pluralize } from "@/lib/util/text";

export const PREVIEW_LIMITS = {
  textChars: 200_000,
  htmlBytes: 10_000_000,
  columns: 100,
  cellChars: 1_000,
};
export const ROWS_PER_PAGE = 250;

/** What HTML may do. Without `allow-forms`, its scripts would never hear that a form was submitted. */
export const FRAME_SANDBOX = "allow-scripts allow-forms";

/** What a file is, by its content wherever that tells, and what can be shown of it at once. */
export type FilePreview = PreviewContent & {
  size: number;
  /** What the preview lacks, in sentences. */
  leftOut: string[];
};

export type PreviewContent =
  | { kind: "none" }
  /** A browser can show the file itself. */
  | { kind: "image" }
  /** A PDF, or an image that must be converted. Each page is asked for as a picture. */
  | { kind: "pages"; pages: number; text?: string }
  /** Each sheet's rows are asked for by the page. */
  | { kind: "sheets"; sheets: SheetOutline[] }
  /** A `document` is the text of a file such as a DOCX, as Markdown. */
  | { kind: "text" | "markdown" | "document" | "svg" | "html"; text: string };

export interface SheetOutline {
  name: string;
  isHidden: boolean;
  rows: number;
  /** The number of the row that names its columns, from 1, or 0 if none does. */
  header: number;
  columns: { name: string; chars: number; isNumeric: boolean }[];
}

/** Rows of a sheet, with each cell as a spreadsheet shows it. */
export interface SheetPage {
  rows: string[][];
}

export function cutNote(limit: number, unit: string): string {
  return `Showing the first ${pluralize(limit, unit)}. The download has it all.`;
}

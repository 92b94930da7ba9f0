import { cellText } from "./cell-text";
import { formatCsv } from "./csv";
import { detailsOf, isBlank, type Cell, type Sheet, type Workbook } from "./workbook";

/** What a model reads: every sheet as CSV of true values, without its empty rows. */
export function workbookText({ sheets }: Workbook): string {
  return sheets.map(sheetText).join("\n");
}

function sheetText({ name, hidden, rows }: Sheet): string {
  const lines = rows
    .map((row) => row.map(annotatedText))
    .map((row) => row.slice(0, row.findLastIndex(Boolean) + 1))
    .filter((row) => row.length > 0);
  const heading = `[Sheet ${JSON.stringify(name)}${hidden ? ", hidden" : ""}]`;
  return `${heading}\n${formatCsv(lines, { separator: ",", newline: "\n" })}`;
}

function annotatedText(cell: Cell): string {
  const { link, comment, isStruck } = detailsOf(cell);
  const text = isBlank(cell) ? "" : cellText(cell).trim();
  const marked = isStruck ? `~~${text}~~` : text;
  const linked = link && link !== text ? `[${marked}](${link})` : marked;
  return comment ? `${linked} [Comment: ${comment.trim()}]`.trim() : linked;
}

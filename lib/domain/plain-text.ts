/** A fence with its code, or code within a line. What they hold is not Markdown. */
const CODE =
  /^[ \t]*(?:```|~~~).*\n([^]*?)(?:^[ \t]*(?:```|~~~)[ \t]*$|(?![^]))|`([^`\n]{1,500})`/gm;
const RULE = /^[ \t|:]*[-=*_][-=*_ \t|:]{2,}$/gm;
const LINE_MARKS = /^[ \t]*(?:(?:#{1,6}|>|[-*+]|\[[ x]\])[ \t]+){1,8}/gm;
const TABLE_ROW = /^[ \t]*\|.*/gm;
const LINK = /!?\[([^[\]\n]{0,500})\]\([^()\s]{0,2000}\)/g;
const EMPHASIS = /(?<![\w*])(\*{1,3}|_{1,3}|~~)(?![\s*_])((?:(?!\1).){1,300})(?<!\s)\1(?!\w)/g;

/** Markdown's words, for where it cannot be drawn. It is close, not exact, and quick on any text. */
export function withoutMarks(markdown: string): string {
  return markdown
    .split(CODE)
    .map((piece, at) => (at % 3 === 0 ? wordsIn(piece) : piece))
    .join("");
}

function wordsIn(prose: string): string {
  return prose
    .replace(RULE, "")
    .replace(LINE_MARKS, "")
    .replace(TABLE_ROW, (row) => row.replaceAll("|", " "))
    .replace(LINK, "$1")
    .replace(EMPHASIS, "$2");
}

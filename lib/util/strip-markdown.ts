/** A fence with its code, or code within a line. What they hold is not Markdown. */
const CODE =
  /^[ \t]*(?:```|~~~).*\n([^]*?)(?:^[ \t]*(?:```|~~~)[ \t]*$|(?![^]))|`([^`\n]{1,500})`/gm;
const RULE = /^[ \t|:]*[-=*_][-=*_ \t|:]{2,}$/gm;
const LINE_MARKS = /^[ \t]*(?:(?:#{1,6}|>|[-*+]|\[[ x]\])[ \t]+){1,8}/gm;
const TABLE_ROW = /^[ \t]*\|.*/gm;
const LINK = /!?\[([^[\]\n]{0,500})\]\([^()\s\uFFFC]{0,2000}\)/g;
const EMPHASIS =
  /(?<![\w*])(\*{1,3}(?!\*)|_{1,3}(?!_)|~~)(?!\s)((?:(?!\1(?!(?<=\w\1)\w)).){1,300})(?<!\s)\1(?!\w)/g;
/** Holds the place of code meanwhile, since emphasis and links reach across it. */
const CODE_PLACEHOLDER = "\uFFFC";

/** Turns Markdown into plain text. It is approximate, but fast on any input. */
export function stripMarkdown(markdown: string): string {
  const code: string[] = [];
  const prose = markdown
    .replaceAll(CODE_PLACEHOLDER, "")
    .replace(CODE, (_, fenced: string | undefined, inline: string) => {
      code.push(fenced ?? inline);
      return CODE_PLACEHOLDER;
    });
  let next = 0;
  return stripProseMarkup(prose).replaceAll(CODE_PLACEHOLDER, () => code[next++]!);
}

function stripProseMarkup(prose: string): string {
  // Emphasis goes twice, since one may hold another.
  return prose
    .replace(RULE, "")
    .replace(LINE_MARKS, "")
    .replace(TABLE_ROW, (row) => row.replaceAll("|", " "))
    .replace(LINK, "$1")
    .replace(EMPHASIS, "$2")
    .replace(EMPHASIS, "$2");
}

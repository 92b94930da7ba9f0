import { CJK_PATTERN } from "./cjk";
import { NESTED_FENCE_LINE, replaceCodeBlocks } from "./code-fence";

/** The place of a fenced block, or code within a line. What they hold is not Markdown. */
const CODE = /\uFFFC|`([^`\n]{1,500})`/g;
const RULE = /^[ \t|:]*[-=*_][-=*_ \t|:]{2,}$/gm;
const LINE_MARKS = /^[ \t]*(?:(?:#{1,6}|>|[-*+]|\[[ x]\])[ \t]+){1,8}/gm;
const TABLE_ROW = /^[ \t]*\|.*/gm;
const LINK = /!?\[([^[\]\n]{0,500})\]\([^()\s\uFFFC]{0,2000}\)/g;
/** Marks within a word are text, unless they touch a script that has no spaces. */
const EMPHASIS = new RegExp(
  String.raw`(?:(?<![\w*])|(?<!\*)(?=[*~]{1,3}${CJK_PATTERN}))(\*{1,3}(?!\*)|_{1,3}(?!_)|~~)(?!\s)` +
    String.raw`((?:(?!\1(?!(?<=\w\1)\w)).){1,300})(?<!\s)\1(?:(?!\w)|(?<=${CJK_PATTERN}[*~]{1,3}))`,
  "gu",
);
/** Holds the place of code meanwhile, since emphasis and links reach across it. */
const CODE_PLACEHOLDER = "\uFFFC";

/** Turns Markdown into plain text. It is approximate, but fast on any input. */
export function stripMarkdown(markdown: string): string {
  const blocks: string[] = [];
  const code: string[] = [];
  let [nextBlock, next] = [0, 0];
  const prose = replaceCodeBlocks(
    markdown.replaceAll(CODE_PLACEHOLDER, ""),
    (block) => setAside(block.code, blocks),
    NESTED_FENCE_LINE,
  ).replace(CODE, (_, inline?: string) => setAside(inline ?? blocks[nextBlock++] ?? "", code));
  return stripProseMarkup(prose).replaceAll(CODE_PLACEHOLDER, () => code[next++] ?? "");
}

function setAside(code: string, list: string[]): string {
  list.push(code);
  return CODE_PLACEHOLDER;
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

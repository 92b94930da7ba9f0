import { openFenceAfter, replaceCodeBlocks } from "@/lib/util/code-fence";

const ITEM_MARK = /^ {0,3}(?:[-*+]|\d+[.)]) +/;
/** Indented text and list items may belong to what precedes a blank line. */
const MAY_CONTINUE = /^(\s|[-*+](\s|$)|\d+([.)](\s|$)|$))/;

/**
 * Cuts Markdown at the blank lines where nothing carries over. While a reply streams only its last
 * block changes, so the others need not be parsed again.
 */
export function splitMarkdownBlocks(text: string): string[] {
  const blocks: string[][] = [[]];
  let openFence = "";
  /** How far the lines of the list item that is open are indented. */
  let itemIndent = Infinity;
  let afterBlank = false;
  for (const line of text.split(/\r?\n/)) {
    const blank = line.trim() === "";
    if (afterBlank && !blank && !openFence && !MAY_CONTINUE.test(line)) blocks.push([]);
    blocks.at(-1)?.push(line);
    afterBlank = blank;

    // A fence inside an item ends with the item, so no cut can fall inside it.
    if (blank || line.search(/\S/) >= itemIndent) continue;
    if (!openFence) itemIndent = ITEM_MARK.exec(line)?.[0].length ?? Infinity;
    openFence = openFenceAfter(line, openFence);
  }
  return blocks.map((lines) => lines.join("\n"));
}

/** The language of a fence that is a chart. */
export const CHART_LANGUAGE = "vega-lite";

const MAY_DELIMIT_TABLE = /^[\s>|:-]+$/;
const MAX_PARSED_CHARS = 30_000;
/** The parser's time grows with the square of the marks that it must pair, and formulas are slow too. */
const MAX_PARSED_MARKS = 2_000;

/** Whether parsing this text in one piece could freeze the page. */
export function isSlowToParse(whole: string): boolean {
  // A chart has limits of its own, and rows written into it can be long.
  const text = replaceCodeBlocks(whole, ({ start, end }) =>
    whole.startsWith(`\`\`\`${CHART_LANGUAGE}\n`, start) ? "" : whole.slice(start, end),
  );
  if (text.length > MAX_PARSED_CHARS || tableCellsIn(text) > 2 * text.length) return true;
  // An indented fence may end early, with its list item, so what follows it still counts.
  const outsideCode = replaceCodeBlocks(text, ({ start, end }) =>
    text[start] === " " ? text.slice(start, end) : "",
  );
  return (outsideCode.match(/[*_~[\]>$]|\\\(/g)?.length ?? 0) > MAX_PARSED_MARKS;
}

/** An upper bound. The parser pads short rows, so a small text can make millions of cells. */
function tableCellsIn(text: string): number {
  let [cells, columns] = [0, 0];
  for (const line of text.split(/\r\n?|\n/)) {
    if (line === "") columns = 0;
    else if (MAY_DELIMIT_TABLE.test(line)) columns = Math.max(columns, line.split(/-+/).length - 1);
    cells += columns;
  }
  return cells;
}

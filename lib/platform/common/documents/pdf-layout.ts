import { cellsOf, extentOf, isLevel, linesOf, type Line, type Span } from "./pdf-lines";

/** In sizes of the font. */
const PROSE = { minWidth: 10, maxGap: 2, maxLeading: 2.5 };
const PARAGRAPH_GAP = 1.9;
const MIN_COLUMN_LINES = 3;
/** A line with more is a row of a tight table. */
const MAX_PROSE_SPANS = 3;
/** Of the width of all the text. A longer line lies under no one heading. */
const MAX_CELL_WIDTH = 0.55;
const CELL_SPACES = 2;

/**
 * A page's text as it lies, so that a value stays under its heading. Columns of prose would then be
 * read across, so a page that has them is read in the order of drawing, one stretch at a time.
 */
export function layOutPage(runs: Span[], fields: Span[]): string {
  const lines = linesOf(runs);
  const paragraphs = groupWhile(lines, (group, line) => continuesProse(group.at(-1), line));
  const hasColumns = paragraphs.some((group) => isProse(group) && hasWideNeighbours(group, lines));
  const stretches = hasColumns ? stretchesOf(paragraphs) : [lines];
  const blocks = stretches.map((stretch) => stretch.flatMap(({ spans }) => spans));
  if (blocks.length === 0) blocks.push([]);
  for (const field of fields) nearestBlock(blocks, field).push(field);
  return blocks.map(layOutBlock).join("\n\n");
}

function groupWhile<Item>(
  items: Item[],
  belongs: (group: Item[], item: Item) => boolean,
): Item[][] {
  const groups: Item[][] = [];
  for (const item of items) {
    const group = groups.at(-1);
    if (group && belongs(group, item)) group.push(item);
    else groups.push([item]);
  }
  return groups;
}

function isWide({ left, right, size }: Line): boolean {
  return right - left >= PROSE.minWidth * size;
}

function isUnbroken({ spans, size }: Line): boolean {
  if (spans.length > MAX_PROSE_SPANS) return false;
  return spans.every(({ left }, at) => left - (spans[at - 1]?.right ?? left) < PROSE.maxGap * size);
}

function continuesProse(above: Line | undefined, line: Line): boolean {
  if (!above || !isWide(above) || !isUnbroken(above) || !isUnbroken(line)) return false;
  const leading = (line.y - above.y) / line.size;
  return (
    leading > 0 && leading < PROSE.maxLeading && line.left < above.right && above.left < line.right
  );
}

function isProse(group: Line[]): boolean {
  return group.length >= MIN_COLUMN_LINES;
}

/** The narrow lines beside a long description are its quantity and price, and not a column. */
function hasWideNeighbours(prose: Line[], lines: Line[]): boolean {
  const [top, bottom] = [prose[0]?.y ?? 0, prose.at(-1)?.y ?? 0];
  const beside = lines.filter(
    (line) =>
      line.y > top - line.size &&
      line.y < bottom + line.size &&
      isWide(line) &&
      prose.every(({ left, right }) => line.right <= left || line.left >= right),
  );
  return beside.length >= MIN_COLUMN_LINES;
}

/** Prose stands alone. What lies between is kept together, until it goes on higher up the page. */
function stretchesOf(paragraphs: Line[][]): Line[][] {
  return groupWhile(paragraphs, ([first = []], group) => {
    const [start, next] = [first[0], group[0]];
    if (!start || !next || isProse(first) || isProse(group)) return false;
    return next.y > start.y - 2 * start.size;
  }).map((stretch) => stretch.flat());
}

function nearestBlock(blocks: Span[][], field: Span): Span[] {
  const distances = blocks.map((block) =>
    block.reduce((least, { left, right, y }) => {
      const across = Math.max(0, left - field.right, field.left - right);
      return Math.min(least, Math.hypot(across, y - field.y));
    }, Infinity),
  );
  return blocks[distances.indexOf(Math.min(...distances))] ?? [];
}

function layOutBlock(spans: Span[]): string {
  const rows = groupWhile(
    spans.toSorted((a, b) => a.y - b.y),
    (row, span) => row.every((other) => sharesRow(other, span)),
  ).map(cellsOf);
  const indents = indentsOf(rows);
  const { left, right } = extentOf(spans);
  for (const [first, second] of rows) {
    if (first && !second && first.right - first.left > MAX_CELL_WIDTH * (right - left))
      indents.delete(first);
  }
  return rows
    .map((row, at) => {
      const text = row.reduce(
        (line, cell) => line.padEnd(indents.get(cell) ?? 0) + cell.text.trim(),
        "",
      );
      const [above, cell] = [rows[at - 1]?.[0], row[0]];
      const isApart = above && cell && cell.y - above.y > PARAGRAPH_GAP * cell.size;
      return isApart && row.length === 1 ? `\n${text}` : text;
    })
    .join("\n");
}

/** A large title is level with several small lines, which must not be shuffled into one. */
function sharesRow(a: Span, b: Span): boolean {
  const areStacked =
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > Math.min(a.size, b.size);
  return isLevel(a, b) && !(areStacked && Math.abs(a.y - b.y) > 1);
}

/** Each cell begins just past all the cells that lie wholly to its left, in rows of several cells. */
function indentsOf(rows: Span[][]): Map<Span, number> {
  const byEnd = rows
    .filter((row) => row.length > 1)
    .flat()
    .toSorted((a, b) => b.right - a.right);
  const indents = new Map<Span, number>();
  let indent = 0;
  for (const cell of rows.flat().toSorted((a, b) => a.left - b.left)) {
    for (let past; (past = byEnd.at(-1)) && past.right < cell.left; byEnd.pop()) {
      indent = Math.max(indent, (indents.get(past) ?? 0) + past.text.trim().length + CELL_SPACES);
    }
    indents.set(cell, indent);
  }
  return indents;
}

import type { Block, Document, Inline, List, Style, Table } from "@firecrawl/anydoc-wasm";

const EMPHASIS: [keyof Style, string][] = [
  ["code", "`"],
  ["strike", "~~"],
  ["italic", "*"],
  ["bold", "**"],
];

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const MAX_ROMAN = 3_999;

/**
 * Writes anydoc's model of a document. Unlike anydoc's own Markdown, it escapes nothing, so that a
 * search finds words as they were written, and it shows where each picture was.
 */
export class MarkdownWriter {
  hasPictures = false;
  private readonly noteNumbers = new Map<string | undefined, number>();

  /** anydoc gives a slide's speaker notes as a quotation. */
  constructor(private readonly hasSlides: boolean) {}

  write({ blocks, notes }: Document): string {
    const body = this.blocks(blocks);
    const written = notes.map(
      ({ id, blocks: note }) => `${this.noteMark(id)}: ${this.blocks(note)}`,
    );
    return [body, written.join("\n")].filter(Boolean).join("\n\n");
  }

  private blocks(blocks: Block[], gap = "\n\n"): string {
    return blocks
      .map((block) => this.block(block))
      .filter((text) => text.trim())
      .join(gap);
  }

  private block({
    kind,
    content = [],
    level = 1,
    list,
    table,
    blocks = [],
    text,
    lang,
  }: Block): string {
    if (list) return this.list(list);
    if (table) return this.table(table);
    switch (kind) {
      case "heading": {
        const title = oneLine(this.inlines(content));
        // In an ODP, only a title can come first on its slide.
        return /^\[Slide \d/.test(title) ? title : `${"#".repeat(level)} ${title}`;
      }
      case "blockQuote":
        return this.hasSlides
          ? `[Speaker notes: ${this.blocks(blocks, "\n")}]`
          : this.blocks(blocks).replace(/^/gm, "> ");
      case "codeBlock":
        return `\`\`\`${lang ?? ""}\n${text}\n\`\`\``;
      case "math":
        return `$$${text}$$`;
      case "rule":
        return "---";
      default:
        return this.inlines(content).trim();
    }
  }

  private list({ marker, start, items }: List): string {
    return items
      .map(({ blocks, markerLabel }, at) => {
        const label =
          markerLabel ?? (marker === "bullet" ? "-" : `${numeral(marker, start + at)}.`);
        const text = this.blocks(blocks, "\n").replaceAll(
          "\n",
          `\n${" ".repeat(label.length + 1)}`,
        );
        return text || marker !== "bullet" ? `${label} ${text}` : "";
      })
      .filter(Boolean)
      .join("\n");
  }

  /** A row stays one line, whatever its cells hold, so that a search shows all of it. */
  private table({ grid, kind, headerRows }: Table): string {
    if (kind === "layout" && grid.every((row) => row.length === 1)) {
      return this.blocks(grid.flat().flatMap(({ cell }) => cell?.blocks ?? []));
    }
    const rows = grid.map((row) => row.map(({ cell }) => this.blocks(cell?.blocks ?? [], "\n")));
    if (!rows.flat().some(Boolean)) return "";
    if (headerRows > 0) rows.splice(1, 0, rows[0]?.map(() => "-") ?? []);
    return rows.map(tableRow).join("\n");
  }

  private inlines(inlines: Inline[]): string {
    return joinLikeRuns(inlines)
      .map((inline) => this.inline(inline))
      .join("");
  }

  private inline({
    kind,
    text = "",
    style,
    content = [],
    target,
    alt,
    noteId,
    checked,
  }: Inline): string {
    switch (kind) {
      case "text":
        return emphasized(text, style);
      case "link":
        return link(this.inlines(content), target?.kind === "anchor" ? undefined : target?.value);
      case "image":
        this.hasPictures = true;
        return pictureNote(alt);
      case "noteRef":
        return this.noteMark(noteId);
      case "lineBreak":
        return "\n";
      case "math":
        return `$${text}$`;
      case "checkbox":
        return checkbox(checked);
      case "anchor":
        return "";
    }
  }

  private noteMark(id: string | undefined): string {
    if (!this.noteNumbers.has(id)) this.noteNumbers.set(id, this.noteNumbers.size + 1);
    return `[^${this.noteNumbers.get(id)}]`;
  }
}

export function tableRow(cells: string[]): string {
  const written = cells.map((cell) => cell.trim().replaceAll("|", "\\|").replace(/\n+/g, "<br>"));
  return `| ${written.join(" | ")} |`;
}

export function link(words: string, address: string | undefined): string {
  if (!words || !address || address.replace(/^mailto:/, "") === words) return words;
  return `[${words}](${address})`;
}

export function pictureNote(description: string | null | undefined): string {
  return description?.trim() ? `[Picture: ${oneLine(description)}]` : "[Picture]";
}

export function checkbox(isChecked: boolean | undefined): string {
  return isChecked ? "[x]" : "[ ]";
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** Word splits a sentence wherever it was edited. */
function joinLikeRuns(inlines: Inline[]): Inline[] {
  const joined: Inline[] = [];
  for (const inline of inlines.filter(({ kind }) => kind !== "anchor")) {
    const last = joined.at(-1);
    const isLike = EMPHASIS.every(([name]) => last?.style?.[name] === inline.style?.[name]);
    if (last?.kind === "text" && inline.kind === "text" && isLike) last.text += inline.text ?? "";
    else joined.push({ ...inline });
  }
  return joined;
}

function emphasized(text: string, style: Style | undefined): string {
  const words = text.trim();
  const signs = EMPHASIS.filter(([name]) => words && style?.[name]).map(([, sign]) => sign);
  if (signs.length === 0) return text;
  return text.replace(words, () => signs.toReversed().join("") + words + signs.join(""));
}

function numeral(marker: List["marker"], number: number): string {
  if (marker === "decimal" || number < 1 || number > MAX_ROMAN) return String(number);
  const lower = marker.endsWith("Roman") ? roman(number) : letters(number);
  return marker.startsWith("upper") ? lower.toUpperCase() : lower;
}

function roman(number: number): string {
  const [sign, value] = ROMAN.find(([, least]) => least <= number) ?? [];
  return value ? sign + roman(number - value) : "";
}

/** After z, Word counts aa, bb, cc. */
function letters(number: number): string {
  return String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26));
}

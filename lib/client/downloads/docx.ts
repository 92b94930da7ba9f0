import {
  Document,
  type FileChild,
  type INumberingOptions,
  type IParagraphOptions,
  Packer,
  Paragraph,
  type ParagraphChild,
  Table,
  TableCell,
  TableRow,
  WidthType,
} from "docx";
import type { MarkedToken, Token, Tokens } from "marked";
import { titleOf } from "@/lib/charts/spec";
import { CHART_LANGUAGE, isSlowToParse, splitMarkdownBlocks } from "@/lib/util/markdown/blocks";
import { languageOf, lexMarkdown } from "@/lib/util/markdown/lex";
import type { MathsToken } from "@/lib/util/markdown/maths";
import { formulaOf, imageOf, linesOf, type Pictures, runsOf, xmlText } from "./docx-runs";
import { INDENT, listLevels, MAX_LIST_LEVEL, PANEL, RULE, STYLES, TEXT_WIDTH } from "./docx-styles";
import type { Png } from "./png";

/** Each gives nothing for what the page does not show either. */
export interface PictureSource {
  image: (address: string) => Promise<Png | undefined>;
  chart: (source: string) => Promise<Png | undefined>;
}

/** Where a block stands. */
interface Place {
  /** How many lists and quotations are around it. */
  depth: number;
  style?: string;
}

const HEADINGS = ["Heading1", "Heading2", "Heading3", "Heading4", "Heading5", "Heading6"] as const;
const COLUMN_CHARS = { least: 8, most: 40 };

/** Markdown as a Word document, read as the page reads it. It opens no address by itself. */
export async function writeDocx(text: string, title: string, source: PictureSource): Promise<Blob> {
  const tokens = (isSlowToParse(text) ? splitMarkdownBlocks(text) : [text]).flatMap(tokensOf);
  const writer = new BlockWriter(await picturesOf(tokens, source));
  const children = writer.blocks(tokens, { depth: 0 });
  const numbering = { config: writer.lists };
  const about = { title: xmlText(title), creator: "Skein", lastModifiedBy: "Skein" };
  return Packer.toBlob(
    new Document({ ...about, styles: STYLES, numbering, sections: [{ children }] }),
  );
}

function tokensOf(text: string): Token[] {
  return isSlowToParse(text) ? [{ type: "html", raw: text, text }] : lexMarkdown(text);
}

async function picturesOf(tokens: Token[], source: PictureSource): Promise<Pictures> {
  const pictures: Pictures = new Map();
  for (const token of everyToken(tokens)) {
    let picture: Png | undefined;
    if (token.type === "image") picture = await source.image(token.href);
    if (token.type === "code" && languageOf(token) === CHART_LANGUAGE) {
      picture = await source.chart(token.text);
    }
    if (picture) pictures.set(token, picture);
  }
  return pictures;
}

function* everyToken(tokens: Token[]): Generator<MarkedToken> {
  for (const token of tokens as MarkedToken[]) {
    yield token;
    if ("tokens" in token) yield* everyToken(token.tokens ?? []);
    if (token.type === "list") yield* everyToken(token.items);
    if (token.type === "table") yield* everyToken(token.rows.flat().flatMap((cell) => cell.tokens));
  }
}

class BlockWriter {
  /** Each list is numbered by itself, from its own start. */
  readonly lists: INumberingOptions["config"][number][] = [];

  constructor(private readonly pictures: Pictures) {}

  blocks(tokens: Token[], place: Place): FileChild[] {
    return (tokens as (MarkedToken | MathsToken)[]).flatMap((token) => this.block(token, place));
  }

  private block(token: MarkedToken | MathsToken, place: Place): FileChild[] {
    const paragraph = (children: ParagraphChild[], more: IParagraphOptions = {}): Paragraph[] => {
      const indent = place.depth > 0 ? { left: place.depth * INDENT } : undefined;
      return [new Paragraph({ children, style: place.style, indent, ...more })];
    };
    switch (token.type) {
      case "paragraph":
        return paragraph(runsOf(token.tokens, this.pictures));
      case "heading":
        return paragraph(runsOf(token.tokens, this.pictures), { style: HEADINGS[token.depth - 1] });
      case "blockquote":
        return this.blocks(token.tokens, { depth: place.depth + 1, style: "Quote" });
      case "code": {
        if (languageOf(token) === CHART_LANGUAGE) {
          const [chart, title] = [this.pictures.get(token), titleOf(token.text)];
          return paragraph(chart ? [imageOf(chart, title)] : linesOf(`${title} (not drawn)`));
        }
        if (languageOf(token) === "math") return paragraph(formulaOf(token.text, token.text));
        return paragraph(linesOf(token.text), { style: "Code" });
      }
      case "hr":
        return paragraph([], { border: { bottom: RULE } });
      case "list":
        return this.list(token, place);
      case "table":
        // Word would join a table to the next.
        return [this.table(token), new Paragraph({ spacing: { after: 0 } })];
      case "def":
      case "space":
        return [];
      default:
        return paragraph(runsOf([token], this.pictures));
    }
  }

  private list({ ordered, start, items }: Tokens.List, place: Place): FileChild[] {
    const reference = `list ${this.lists.length}`;
    this.lists.push({ reference, levels: listLevels(ordered ? Number(start) : undefined) });
    const numbering = { reference, level: Math.min(place.depth, MAX_LIST_LEVEL) };
    return items.flatMap(({ tokens }) => {
      // The mark stands beside the item's first words, and after its checkbox.
      const words = tokens.findIndex(({ type }) => type !== "checkbox");
      const end = words + Number(["text", "paragraph"].includes(tokens[words]?.type ?? ""));
      const first = (tokens.slice(0, end) as MarkedToken[]).flatMap((token) =>
        token.type === "paragraph" ? token.tokens : token,
      );
      return [
        new Paragraph({ children: runsOf(first, this.pictures), numbering }),
        ...this.blocks(tokens.slice(end), { ...place, depth: place.depth + 1 }),
      ];
    });
  }

  private table({ header, rows }: Tokens.Table): Table {
    const all = [header, ...rows];
    const chars = header.map((_, x) => {
      const longest = all.reduce((most, row) => Math.max(most, row[x]?.text.length ?? 0), 0);
      return Math.min(Math.max(longest, COLUMN_CHARS.least), COLUMN_CHARS.most);
    });
    const total = chars.reduce((sum, count) => sum + count, 0);
    const sides = ["top", "bottom", "left", "right", "insideHorizontal", "insideVertical"];
    return new Table({
      width: { size: TEXT_WIDTH.twips, type: WidthType.DXA },
      columnWidths: chars.map((count) => Math.floor((TEXT_WIDTH.twips * count) / total)),
      borders: Object.fromEntries(sides.map((side) => [side, RULE])),
      margins: { left: 100, right: 100 },
      rows: all.map((cells, y) => {
        const children = cells.map((cell) => this.cell(cell));
        return new TableRow({ children, tableHeader: y === 0 || undefined });
      }),
    });
  }

  private cell({ tokens, header, align }: Tokens.TableCell): TableCell {
    const children = runsOf(tokens, this.pictures, header ? { bold: true } : {});
    return new TableCell({
      shading: header ? PANEL : undefined,
      children: [new Paragraph({ children, style: "Cell", alignment: align ?? undefined })],
    });
  }
}

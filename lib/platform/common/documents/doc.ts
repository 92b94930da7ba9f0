import { Problem } from "@/lib/util/problem";
import { writeStreams, type Streams } from "./compound-file";
import { PIECE_TABLE, readFormats, readPieces, tableAt, writePieces } from "./doc-text";
import type { CharacterFormat, Piece } from "./doc-text";
import { LEFT_OUT } from "./left-out";
import { MARKS, type Mark, type MarkedDocument } from "./marks";
import { damaged, locked } from "./refusals";
import { symbolOf } from "./symbols";

const EQUATION_FIELDS = "Its equation fields and words with a phonetic guide are left out.";

const WORD_97 = 0xa5ec;
const FLAGS = { at: 0x0a, hasPictures: 0x8, isEncrypted: 0x100, usesTable1: 0x200 };

/** A document's text is these stories, one after another. Its header lists their lengths. */
const STORIES = [
  "body",
  "footnotes",
  "margins",
  "macros",
  "comments",
  "endnotes",
  "boxes",
  "marginBoxes",
] as const;
type Story = (typeof STORIES)[number];
const STORY_LENGTHS = 0x4c;
/** Where the header has the tables of the notes' places in the body, and of their texts. */
const NOTES = [
  { story: "footnotes", places: 0xaa, texts: 0xb2 },
  { story: "endnotes", places: 0x20a, texts: 0x212 },
] as const;

const CHARACTER = {
  comment: 0x05,
  drawing: 0x08,
  paragraphEnd: 0x0d,
  fieldStart: 0x13,
  fieldResult: 0x14,
  fieldEnd: 0x15,
};

/**
 * Writes into the text what anydoc would lose. A DOC's text is a list of pieces of the file, so a
 * new list can put marks among them, and bring comments, text boxes and page headers into the body.
 */
export function markDoc(streams: Streams): MarkedDocument {
  const main = streams.get("WordDocument") ?? Buffer.alloc(0);
  if (main.readUInt16LE(0) !== WORD_97) {
    throw new Problem(422, "It is from Word 95 or earlier, or is damaged. Save it as DOCX.");
  }
  const flags = main.readUInt16LE(FLAGS.at);
  if (flags & FLAGS.isEncrypted) throw locked();
  const tablesName = flags & FLAGS.usesTable1 ? "1Table" : "0Table";
  const tables = streams.get(tablesName) ?? Buffer.alloc(0);
  const data = { Data: streams.get("Data") ?? Buffer.alloc(0) };
  if (tableAt(main, tables, PIECE_TABLE).length === 0) {
    return {
      bytes: writeStreams({ ...data, WordDocument: main, [tablesName]: tables }),
      leftOut: [],
    };
  }
  const { formats, pieces } = readPieces(tableAt(main, tables, PIECE_TABLE));
  const text = new MarkedText(main, pieces, readFormats(main, tables));
  const lengths = STORIES.map(() => 0);
  lengths[0] = text.writeBody();
  for (const { story, places, texts } of NOTES) {
    lengths[STORIES.indexOf(story)] = text.writeStory(story);
    // Each place has two bytes of its own after the list of positions.
    const placed = tableAt(main, tables, places);
    text.movePositions(placed.subarray(0, ((placed.length - 4) / 6) * 4), "body");
    text.movePositions(tableAt(main, tables, texts), story);
  }
  const table = writePieces(formats, text.pieces);
  lengths.forEach((length, at) => main.writeUInt32LE(length, STORY_LENGTHS + 4 * at));
  main.writeUInt32LE(tables.length, PIECE_TABLE);
  main.writeUInt32LE(table.length, PIECE_TABLE + 4);
  return {
    bytes: writeStreams({
      ...data,
      WordDocument: Buffer.concat([main, Buffer.from(text.added, "utf16le")]),
      [tablesName]: Buffer.concat([tables, table]),
    }),
    leftOut: [
      ...(flags & FLAGS.hasPictures || text.hasDrawings ? [LEFT_OUT.pictures] : []),
      ...(hasField(main, "FORMCHECKBOX", "FORMDROPDOWN") ? [LEFT_OUT.choices] : []),
      ...(hasField(main, "EQ \\") ? [EQUATION_FIELDS] : []),
    ],
  };
}

function hasField(main: Buffer, ...codes: string[]): boolean {
  return codes.some((code) => main.includes(code) || main.includes(code, "utf16le"));
}

/** A character of the old text. */
interface Character extends Piece {
  code: number;
}

class MarkedText {
  readonly pieces: Piece[] = [];
  /** The characters to put at the end of the main stream. */
  added = "";
  hasDrawings = false;
  private length = 0;
  /** For each story that was written, the new position of each of its characters. */
  private readonly moved = new Map<Story, number[]>();
  private openMark: Mark | undefined;
  private isInFieldCode = false;
  private readonly comments: Character[][] = [];

  constructor(
    private readonly main: Buffer,
    private readonly oldPieces: Piece[],
    private readonly formatAt: (offset: number) => CharacterFormat,
  ) {
    if (oldPieces.reduce((sum, { length }) => sum + length, 0) > main.length) throw damaged();
    for (const character of this.charactersOf("comments")) {
      if (character.code === CHARACTER.comment) this.comments.push([]);
      else this.comments.at(-1)?.push(character);
    }
  }

  /** Returns its new length. */
  writeBody(): number {
    this.writeStory("body");
    this.writeAside("[Text boxes: ", [...this.charactersOf("boxes")], "]\r");
    const margins = [...this.charactersOf("margins"), ...this.charactersOf("marginBoxes")];
    this.writeAside("[Page headers and footers: ", margins, "]\r");
    return this.length;
  }

  /** Returns its new length. */
  writeStory(story: Story): number {
    const start = this.length;
    const positions: number[] = [];
    for (const character of this.charactersOf(story)) {
      this.write(character);
      positions.push(this.length - 1 - start);
      if (character.code === CHARACTER.drawing) this.hasDrawings = true;
      if (character.code !== CHARACTER.comment) continue;
      this.writeAside(" [Comment: ", this.comments.shift() ?? [], "]");
    }
    this.moved.set(story, positions);
    return this.length - start;
  }

  /** Changes a table of positions in the old story into positions in the new one. */
  movePositions(table: Buffer, story: Story): void {
    const moved = this.moved.get(story) ?? [];
    for (let at = 0; at + 4 <= table.length; at += 4) {
      table.writeUInt32LE(moved[table.readUInt32LE(at)] ?? (moved.at(-1) ?? 0) + 1, at);
    }
  }

  private *charactersOf(story: Story): Generator<Character> {
    const lengths = STORIES.map((_, at) => this.main.readUInt32LE(STORY_LENGTHS + 4 * at));
    let skipped = lengths.slice(0, STORIES.indexOf(story)).reduce((sum, one) => sum + one, 0);
    let wanted = lengths[STORIES.indexOf(story)] ?? 0;
    for (const { offset: start, length, width, modifier } of this.oldPieces) {
      for (let at = skipped; at < length && wanted-- > 0; at++) {
        const offset = start + at * width;
        yield { offset, length: 1, width, modifier, code: this.main.readUIntLE(offset, width) };
      }
      skipped = Math.max(0, skipped - length);
    }
  }

  /** On one line, and only if it has words. */
  private writeAside(before: string, characters: Character[], after: string): void {
    const last = characters.findLastIndex(({ code }) => code > 0x20 || code === CHARACTER.fieldEnd);
    if (last < 0) return;
    this.add(before);
    let isAfterBreak = true;
    for (const character of characters.slice(0, last + 1)) {
      const isBreak = character.code <= CHARACTER.paragraphEnd;
      if (!isBreak) this.write(character);
      else if (!isAfterBreak) this.add(" ");
      isAfterBreak = isBreak;
    }
    this.setMark(undefined);
    this.add(after);
  }

  private write(character: Character): void {
    const { code, offset } = character;
    if (code >= CHARACTER.fieldStart && code <= CHARACTER.fieldEnd) {
      this.isInFieldCode = code === CHARACTER.fieldStart;
    }
    const isText = code >= 0x20 && !this.isInFieldCode;
    const {
      mark,
      symbolFont,
      symbol = code,
    }: CharacterFormat = isText ? this.formatAt(offset) : {};
    this.setMark(mark);
    const sign = symbolFont && symbolOf(symbolFont, symbol);
    // An added character has no formatting, so one that says the same stays.
    if (sign && sign !== String.fromCharCode(code)) this.add(sign);
    else this.append(character);
  }

  private setMark(mark: Mark | undefined): void {
    if (mark === this.openMark) return;
    this.add((this.openMark ? MARKS[this.openMark][1] : "") + (mark ? MARKS[mark][0] : ""));
    this.openMark = mark;
  }

  private add(text: string): void {
    const offset = this.main.length + 2 * this.added.length;
    this.append({ offset, length: text.length, width: 2, modifier: 0 });
    this.added += text;
  }

  private append({ offset, length, width, modifier }: Piece): void {
    const last = this.pieces.at(-1);
    const isLike = last?.width === width && last.modifier === modifier;
    if (isLike && last.offset + last.length * width === offset) last.length += length;
    else this.pieces.push({ offset, length, width, modifier });
    this.length += length;
  }
}

// Where a Word 97 document keeps its characters and their formatting, after [MS-DOC].
import type { Mark } from "./marks";
import { isSymbolFont } from "./symbols";

/** Where the file's header has the place and the length of these tables. */
export const PIECE_TABLE = 0x1a2;
const FORMAT_PAGES = 0xfa;
const FONT_TABLE = 0x112;
/** Where an entry of that table has its font's name. */
const FONT_NAME = 40;
const PAGE_BYTES = 512;
const IS_NARROW = 0x4000_0000;

/** A stretch of characters that lie together in the main stream. */
export interface Piece {
  offset: number;
  length: number;
  /** Bytes for each character. */
  width: number;
  /** Formatting that a quick save has left with the piece. */
  modifier: number;
}

export function tableAt(main: Buffer, tables: Buffer, field: number): Buffer {
  const start = main.readUInt32LE(field);
  return tables.subarray(start, start + main.readUInt32LE(field + 4));
}

/** The pieces in the order of the text, and the formatting that their modifiers refer to. */
export function readPieces(table: Buffer): { formats: Buffer; pieces: Piece[] } {
  let at = 0;
  while (table[at] === 1) at += 3 + table.readUInt16LE(at + 1);
  const list = table.subarray(at + 5);
  const count = Math.floor((list.length - 4) / 12);
  const pieces = Array.from({ length: count }, (_, index) => {
    const entry = 4 * (count + 1) + 8 * index;
    const place = list.readUInt32LE(entry + 2);
    return {
      offset: place & IS_NARROW ? (place - IS_NARROW) >>> 1 : place,
      length: list.readUInt32LE(4 * index + 4) - list.readUInt32LE(4 * index),
      width: place & IS_NARROW ? 1 : 2,
      modifier: list.readUInt16LE(entry + 6),
    };
  });
  return { formats: table.subarray(0, at), pieces };
}

export function writePieces(formats: Buffer, pieces: Piece[]): Buffer {
  const list = Buffer.alloc(4 + 12 * pieces.length);
  let position = 0;
  for (const [index, { offset, length, width, modifier }] of pieces.entries()) {
    const entry = 4 * (pieces.length + 1) + 8 * index;
    list.writeUInt32LE((position += length), 4 * index + 4);
    list.writeUInt32LE(width === 1 ? offset * 2 + IS_NARROW : offset, entry + 2);
    list.writeUInt16LE(modifier, entry + 6);
  }
  const head = Buffer.alloc(5, 2);
  head.writeUInt32LE(list.length, 1);
  return Buffer.concat([formats, head, list]);
}

/** The formatting that changes what a character says. */
export interface CharacterFormat {
  mark?: Mark;
  symbolFont?: string;
  /** The code in that font, for a sign whose place the text only holds. */
  symbol?: number;
}

/** The format of the character at each offset of the main stream. */
export function readFormats(main: Buffer, tables: Buffer): (offset: number) => CharacterFormat {
  const fonts = readFonts(tableAt(main, tables, FONT_TABLE));
  const formats: CharacterFormat[] = [{}];
  const indexes = new Uint32Array(main.length);
  const pages = tableAt(main, tables, FORMAT_PAGES);
  for (let at = (pages.length + 4) / 2; at + 4 <= pages.length; at += 4) {
    const page = main.subarray(pages.readUInt32LE(at) * PAGE_BYTES).subarray(0, PAGE_BYTES);
    const runs = page[PAGE_BYTES - 1] ?? 0;
    for (let run = 0; run < runs; run++) {
      const start = 2 * page.readUInt8(4 * (runs + 1) + run);
      const properties = page.subarray(start + 1, start && start + 1 + page.readUInt8(start));
      const values = valuesOf(properties);
      const format = { mark: markOf(values), ...symbolIn(values, fonts) };
      if (!format.mark && !format.symbolFont) continue;
      const index = formats.push(format) - 1;
      indexes.fill(index, page.readUInt32LE(4 * run), page.readUInt32LE(4 * run + 4));
    }
  }
  return (offset) => formats[indexes[offset] ?? 0] ?? {};
}

function readFonts(table: Buffer): string[] {
  const names: string[] = [];
  for (let at = 4; at < table.length; at += 1 + table.readUInt8(at)) {
    const end = at + 1 + table.readUInt8(at);
    const [name = ""] = table.toString("utf16le", at + FONT_NAME, end).split("\0");
    names.push(name);
  }
  return names;
}

const DELETED = 0x0800;
const INSERTED = 0x0801;
const POSITION = 0x2a48;
const FONT = 0x4a4f;
/** Two bytes for a font, and two for a code. */
const SYMBOL = 0x6a09;
/** By the top three bits of a property's code. With 0, the value begins with its own length. */
const VALUE_BYTES = [1, 1, 2, 4, 2, 2, 0, 3];

function valuesOf(properties: Buffer): Map<number, number> {
  const values = new Map<number, number>();
  for (let at = 0; at + 2 < properties.length;) {
    const code = properties.readUInt16LE(at);
    const bytes = VALUE_BYTES[code >> 13] ?? 0;
    const value = properties.readUIntLE(at + 2, Math.min(bytes || 1, properties.length - at - 2));
    values.set(code, value);
    at += 2 + (bytes || 1 + value);
  }
  return values;
}

function symbolIn(values: Map<number, number>, fonts: string[]): CharacterFormat {
  const symbol = values.get(SYMBOL);
  if (symbol !== undefined) return { symbolFont: fonts[symbol & 0xffff], symbol: symbol >>> 16 };
  const font = fonts[values.get(FONT) ?? -1];
  return isSymbolFont(font) ? { symbolFont: font } : {};
}

function markOf(values: Map<number, number>): Mark | undefined {
  const isOn = (code: number): boolean => (values.get(code) ?? 0) % 2 === 1;
  if (isOn(DELETED)) return "deleted";
  if (values.get(POSITION)) return isOn(POSITION) ? "raised" : "lowered";
  return isOn(INSERTED) ? "inserted" : undefined;
}

import { LEFT_OUT } from "./left-out";
import { MARKS, type Mark, type MarkedDocument } from "./marks";
import { isSymbolFont, symbolOf, symbolsOf } from "./symbols";

/** A control word with its number, a brace, an escape, or a stretch of text. */
const TOKEN = /\\([a-z]+)(-?\d+)? ?|[{}]|\\'[\da-f]{2}|\\[^]|[^\\{}\r\n]+|[\r\n]+/giy;

/** How Word writes a sign that was picked from a symbol font. The field has no result. */
const SYMBOL_FIELD =
  /\{\\field\s*\{\\\*\\fldinst\s+SYMBOL (\d+) \\\\f "([\w ]+)"[^{}]*\}\s*\{\\fldrslt[^{}]*\}\s*\}/g;

/** The groups that anydoc passes over, and how each is labelled instead. */
const ASIDES: [RegExp, string][] = [
  [/^header[lrf]?$/, "[Page header: "],
  [/^footer[lrf]?$/, "[Page footer: "],
  [/^annotation$/, " [Comment: "],
];

interface Format {
  position?: Mark;
  change?: Mark;
  /** In a field's code, a table of styles or a picture, where a mark would do harm. */
  isCode?: boolean;
  isAside?: boolean;
  isFontTable?: boolean;
  font?: number;
  /** How many characters follow each `\u`, for readers that do not know Unicode. */
  fallbacks?: number;
}

const CODE = /^(fldinst|stylesheet|listtable|listtext|pntext|pict|objdata|bkmkstart|info)$/;
/** These would end or restyle the paragraph that an aside is put in. */
const PARAGRAPH = /^(par|pard|cell|row|trowd|cellx|intbl|itap|s|ls|ilvl|outlinelevel)$/;

/** Writes into the text what anydoc would lose. */
export function markRtf(bytes: Uint8Array): MarkedDocument {
  const source = Buffer.from(bytes)
    .toString("latin1")
    .trimStart()
    .replace(SYMBOL_FIELD, (_, code: string, font: string) =>
      literal(symbolOf(font, Number(code))),
    );
  const symbolFonts = new Map<number | undefined, string>();
  let fallbacks = 0;
  const tokens = new RegExp(TOKEN);
  const written: string[] = [];
  const outer: Format[] = [];
  let format: Format = {};
  let open: Mark[] = [];
  const setMarks = (...wanted: (Mark | undefined)[]): void => {
    const marks = wanted.filter((mark) => mark !== undefined);
    if (marks.join() === open.join()) return;
    const ends = open.toReversed().map((mark) => MARKS[mark][1]);
    written.push(literal([...ends, ...marks.map((mark) => MARKS[mark][0])].join("")));
    open = marks;
  };
  for (let match; (match = tokens.exec(source));) {
    const [token, word = "", number] = match;
    const label = word && ASIDES.find(([name]) => name.test(word))?.[1];
    if (token === "{" || token === "}" || /^(par|cell)$/.test(word)) setMarks();
    if (token === "{" || token === "}") fallbacks = 0;
    if (token === "{") {
      outer.push({ ...format });
    } else if (token === "}") {
      const { isAside } = format;
      format = outer.pop() ?? {};
      if (isAside && !format.isAside) written.push(literal("] "));
    } else if (label) {
      // "\*" tells a reader to pass over a group that it does not know.
      if (written.at(-1) === "\\*") written.pop();
      written.push(literal(label));
      format = { isAside: true };
      continue;
    } else if (format.isAside && PARAGRAPH.test(word)) {
      if (/^(par|cell)$/.test(word)) written.push(literal(" "));
      continue;
    } else if (token === "\\*" && !/\{\s*$/.test(written.slice(-2).join(""))) {
      // It belongs at a group's start. Old OpenOffice put it later, where it would hide the text.
      continue;
    } else if (word === "bin") {
      tokens.lastIndex += Math.max(0, Number(number));
    } else if (word && word !== "u") {
      format = { ...format, ...effectOf(word, Number(number ?? 1)) };
    } else if (format.isFontTable) {
      const name = token.replace(/;.*/, "").trim();
      if (format.font !== undefined && isSymbolFont(name)) symbolFonts.set(format.font, name);
    } else if (!format.isCode && !/^(\\\*|[\r\n])/.test(token)) {
      setMarks(format.change, format.position);
      const font = symbolFonts.get(format.font);
      if (font && !/^\\[^u'\\{}]/.test(token)) {
        const characters = charactersOf(token, number);
        written.push(literal(symbolsOf(font, word ? characters : characters.slice(fallbacks))));
        fallbacks = word ? (format.fallbacks ?? 1) : Math.max(0, fallbacks - characters.length);
        continue;
      }
    }
    written.push(source.slice(match.index, tokens.lastIndex));
  }
  return {
    bytes: Buffer.from(written.join(""), "latin1"),
    leftOut: [
      ...(outer.length > 0 ? ["It seems to be cut short, so its end may be missing."] : []),
      ...(/\\pict\b/.test(source) ? [LEFT_OUT.pictures] : []),
      ...(/\\objdata\b/.test(source) ? [LEFT_OUT.embedded] : []),
      ...(/FORM(CHECKBOX|DROPDOWN)/.test(source) ? [LEFT_OUT.choices] : []),
    ],
  };
}

/** Of a stretch of text or an escape. Only `\u` has a number. */
function charactersOf(token: string, number: string | undefined): string {
  if (number) return String.fromCharCode(Number(number));
  if (token.startsWith("\\'")) return String.fromCharCode(Number.parseInt(token.slice(2), 16));
  return token.replace(/^\\/, "");
}

function effectOf(word: string, number: number): Format {
  const isOn = number !== 0;
  switch (word) {
    case "f":
      return { font: number };
    case "uc":
      return { fallbacks: number };
    case "fonttbl":
      return { isCode: true, isFontTable: true };
    case "falt":
      return { isFontTable: false };
    case "super":
    case "up":
      return { position: isOn ? "raised" : undefined };
    case "sub":
    case "dn":
      return { position: isOn ? "lowered" : undefined };
    case "nosupersub":
      return { position: undefined };
    case "deleted":
      return { change: isOn ? "deleted" : undefined };
    case "revised":
      return { change: isOn ? "inserted" : undefined };
    case "plain":
      return { position: undefined, change: undefined, font: undefined };
    default:
      return CODE.test(word) ? { isCode: true } : {};
  }
}

function literal(text: string): string {
  const escaped = text.replace(
    /[^ -~]|[\\{}]/g,
    (sign) => `\\u${(sign.charCodeAt(0) << 16) >> 16} `,
  );
  return `{\\uc0 ${escaped}}`;
}

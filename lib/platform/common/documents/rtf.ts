import { LEFT_OUT } from "./left-out";
import { MARKS, type Mark, type MarkedDocument } from "./marks";

/** A control word with its number, a brace, an escape, or a stretch of text. */
const TOKEN = /\\([a-z]+)(-?\d+)? ?|[{}]|\\'[\da-f]{2}|\\[^]|[^\\{}\r\n]+|[\r\n]+/giy;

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
}

const CODE = /^(fldinst|stylesheet|fonttbl|listtable|listtext|pntext|pict|objdata|bkmkstart|info)$/;
/** These would end or restyle the paragraph that an aside is put in. */
const PARAGRAPH = /^(par|pard|cell|row|trowd|cellx|intbl|itap|s|ls|ilvl|outlinelevel)$/;

/** Writes into the text what anydoc would lose. */
export function markRtf(bytes: Uint8Array): MarkedDocument {
  const source = Buffer.from(bytes).toString("latin1").trimStart();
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
      format = { ...format, ...effectOf(word, number !== "0") };
    } else if (!format.isCode && !/^(\\\*|[\r\n])/.test(token)) {
      setMarks(format.change, format.position);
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

function effectOf(word: string, isOn: boolean): Format {
  switch (word) {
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
      return { position: undefined, change: undefined };
    default:
      return CODE.test(word) ? { isCode: true } : {};
  }
}

function literal(text: string): string {
  const escaped = text.replace(/[^ -~]/g, (sign) => `\\u${sign.charCodeAt(0) - 65_536} `);
  return `{\\uc0 ${escaped}}`;
}

import type { PDFPageProxy } from "unpdf/pdfjs";
import { checkbox, oneLine } from "./markdown";
import { commentNote, resolveMarks } from "./marks";
import { layOutPage } from "./pdf-layout";
import type { Span } from "./pdf-lines";
import { withStrikes } from "./pdf-strikes";
import type { StruckWord } from "./pdf-survey";

/** The fields of PDF.js's annotations that are read here. It gives them no type. */
interface Annotation {
  subtype: string;
  rect: [number, number, number, number];
  url?: string;
  titleObj?: { str: string };
  contentsObj?: { str: string };
  /** The words that it highlights or strikes out. */
  overlaidText?: string;
  file?: { filename: string };
  fieldName?: string;
  fieldValue?: string | string[] | null;
  options?: { exportValue: string; displayValue: string }[];
  checkBox?: boolean;
  radioButton?: boolean;
  exportValue?: string;
  buttonValue?: string;
  hidden?: boolean;
  password?: boolean;
}

export interface PageText {
  text: string;
  /** How many characters are drawn on it, without its form's values and its comments. */
  drawn: number;
  attachments: string[];
}

const FIELD_SIZE = 10;
/** A scanned line is seldom quite straight. */
const DEGREES = 15;

export async function readPage(page: PDFPageProxy, struck: StruckWord[]): Promise<PageText> {
  const { items } = await page.getTextContent();
  const annotations = (await page.getAnnotations()) as Annotation[];
  const runs = items.filter((item) => "str" in item);
  // Vertical writing has upright numbers within its lines, so such a page is read as it was drawn.
  const isVertical = runs.some(({ dir }) => dir === "ttb");
  // Text that runs another way, such as a stamp or a turned table, is laid out by itself.
  const byAngle = new Map<number, Span[]>();
  for (const { str: text, transform, width } of isVertical ? [] : runs) {
    const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = transform as number[];
    const angle = (Math.round((Math.atan2(b, a) * 180) / Math.PI / DEGREES) * DEGREES + 360) % 360;
    if (!byAngle.has(angle)) byAngle.set(angle, []);
    const [left, down] = turned(x, y, angle);
    // A slant does not make the letters taller.
    const size = Math.abs(a * d - b * c) / Math.hypot(a, b) || 1;
    if (text) byAngle.get(angle)?.push({ text, left, right: left + width, y: down, size });
  }
  const upright = byAngle.get(page.rotate);
  if (upright && struck.length > 0) {
    const viewport = page.getViewport({ scale: 1 });
    const words = struck.map((word) => {
      const [onPageX = 0, onPageY = 0] = viewport.convertToPdfPoint(word.x, word.y) as number[];
      const [x, y] = turned(onPageX, onPageY, page.rotate);
      return { ...word, x, y };
    });
    byAngle.set(
      page.rotate,
      upright.map((run) => withStrikes(run, words)),
    );
  }
  const directions = [...byAngle].toSorted(([, a], [, b]) => b.length - a.length);
  if (directions.length === 0) directions.push([0, []]);
  const vertical = isVertical ? runs : [];
  const body = [
    ...directions.map(([angle, spans], at) =>
      layOutPage(spans, at > 0 ? [] : annotations.flatMap((one) => fieldOf(one, angle))),
    ),
    vertical.map(({ str, hasEOL }) => (hasEOL ? `${str}\n` : str)).join(""),
  ];
  const text = resolveMarks(body.filter((part) => part.trim()).join("\n\n")).replace(
    /~~( ?)~~/g,
    "$1",
  );
  const notes = new Set(annotations.flatMap((annotation) => notesOf(annotation, text)));
  return {
    text: [text, ...notes].filter(Boolean).join("\n"),
    drawn: runs.reduce((sum, { str }) => sum + str.trim().length, 0),
    attachments: annotations.flatMap(({ file }) => file?.filename ?? []),
  };
}

/** How far along and how far down a point lies, for text that runs at this angle. */
function turned(x: number, y: number, degrees: number): [number, number] {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return [x * cos + y * sin, x * sin - y * cos];
}

/** A form's value, on the first line of its box. */
function fieldOf(field: Annotation, angle: number): Span[] {
  const text = field.subtype === "Widget" && !field.hidden && !field.password && fieldText(field);
  if (!text) return [];
  const [x1, y1, x2, y2] = field.rect;
  const [[a, b], [c, d]] = [turned(x1, y1, angle), turned(x2, y2, angle)];
  const y = Math.min(b, d) + Math.min(Math.abs(d - b) / 2, FIELD_SIZE) + FIELD_SIZE / 3;
  return [{ text: `${text} `, left: Math.min(a, c), right: Math.max(a, c), y, size: FIELD_SIZE }];
}

function fieldText(field: Annotation): string {
  const { fieldName = "", fieldValue, options = [] } = field;
  if (field.checkBox || field.radioButton) {
    return checkbox(
      fieldValue !== "Off" && fieldValue === (field.exportValue ?? field.buttonValue),
    );
  }
  const values = [fieldValue ?? []].flat().map((value) => {
    return options.find(({ exportValue }) => exportValue === value)?.displayValue ?? value;
  });
  // Such as "form[0].page[0].total[0]".
  const name = fieldName.replace(/^.*\]\.|\[\d+\]$/g, "");
  return values.join("").trim() && `[${name}: ${oneLine(values.join(", "))}]`;
}

function notesOf(
  { subtype, url, titleObj, contentsObj, overlaidText }: Annotation,
  text: string,
): string[] {
  const words = oneLine(overlaidText ?? "");
  if (subtype === "Link") {
    if (!url || text.includes(url.replace(/^mailto:|^https?:\/\/|\/$/g, ""))) return [];
    return [`[Link${words && ` from "${words}"`}: ${url}]`];
  }
  // A pop-up repeats the comment that it belongs to.
  const comment = /^(Widget|Popup)$/.test(subtype) ? "" : oneLine(contentsObj?.str ?? "");
  const kind = { StrikeOut: "Struck out", Highlight: "Highlighted" }[subtype];
  const mark = kind && words ? `[${kind}: ${words}]` : "";
  const note = (mark + (comment && commentNote(titleObj?.str, comment))).trim();
  return note ? [note] : [];
}

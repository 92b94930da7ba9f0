import {
  ExternalHyperlink,
  ImageRun,
  type IRunOptions,
  Math as Formula,
  type ParagraphChild,
  TextRun,
} from "docx";
import { latexToMath } from "docx/math";
import type { MarkedToken, Token } from "marked";
import type { MathsToken } from "@/lib/util/markdown/maths";
import { isSafeLink } from "../browser/hrefs";
import { decodeEntities } from "../markdown/entities";
import { MAX_IMAGE_HEIGHT_PX, TEXT_WIDTH } from "./docx-styles";
import type { Png } from "./png";

/** The pictures of a text's images and charts, by their tokens. */
export type Pictures = Map<Token, Png>;

/** XML has no way to write these, and Word refuses a document that holds one. */
const NOT_IN_XML = /[^\P{Cc}\t\n]|[\uFFFE\uFFFF]/gu;
const EMPHASES = { strong: { bold: true }, em: { italics: true }, del: { strike: true } };

export function runsOf(
  tokens: Token[],
  pictures: Pictures,
  style: IRunOptions = {},
): ParagraphChild[] {
  return (tokens as (MarkedToken | MathsToken)[]).flatMap((token): ParagraphChild[] => {
    switch (token.type) {
      case "text":
        if (token.tokens) return runsOf(token.tokens, pictures, style);
        return linesOf(decodeEntities(token.raw).replaceAll("\n", " "), style);
      case "strong":
      case "em":
      case "del":
        return runsOf(token.tokens, pictures, { ...style, ...EMPHASES[token.type] });
      case "codespan":
        return linesOf(token.text, { ...style, style: "InlineCode" });
      case "br":
        return linesOf("\n", style);
      case "checkbox":
        return linesOf(token.checked ? "☑ " : "☐ ", style);
      case "maths":
        return formulaOf(token.tex, token.raw.trim());
      case "link": {
        const link = token.raw.startsWith("[") ? decodeEntities(token.href) : token.href;
        if (!isSafeLink(link) || style.style) return runsOf(token.tokens, pictures, style);
        const children = runsOf(token.tokens, pictures, { ...style, style: "Hyperlink" });
        return [new ExternalHyperlink({ link: xmlText(link), children })];
      }
      case "image": {
        const [picture, text] = [pictures.get(token), decodeEntities(token.text)];
        if (picture) return [imageOf(picture, text)];
        return linesOf(text ? `Image: ${text}` : "Image", style);
      }
      default:
        return linesOf("text" in token ? token.text : token.raw, style);
    }
  });
}

export function xmlText(text: string): string {
  return text.toWellFormed().replace(NOT_IN_XML, "");
}

export function linesOf(text: string, style: IRunOptions = {}): TextRun[] {
  return xmlText(text)
    .split("\n")
    .map((line, at) => new TextRun({ ...style, text: line, break: at === 0 ? undefined : 1 }));
}

/** Word's own equation, or else its source. */
export function formulaOf(tex: string, source: string): ParagraphChild[] {
  try {
    return [new Formula({ children: latexToMath(xmlText(tex)) })];
  } catch {
    return linesOf(source, { style: "InlineCode" });
  }
}

export function imageOf({ bytes, width, height }: Png, description: string): ImageRun {
  const scale = Math.min(1, TEXT_WIDTH.px / width, MAX_IMAGE_HEIGHT_PX / height);
  return new ImageRun({
    type: "png",
    data: bytes,
    transformation: { width: width * scale, height: height * scale },
    altText: { name: "Picture", description: xmlText(description) },
  });
}

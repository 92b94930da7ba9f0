import type { DocumentText } from "@/lib/domain/documents";
import { LEFT_OUT } from "./left-out";
import { MarkdownWriter } from "./markdown";
import { resolveMarks, type MarkedDocument } from "./marks";
import type { Anydoc } from "./runtime";

export type OfficeFormat = "docx" | "doc" | "odt" | "rtf" | "epub" | "pptx" | "ppt" | "odp";

export function readOffice(
  format: OfficeFormat,
  { bytes, leftOut, margins }: MarkedDocument,
  anydoc: Anydoc,
): DocumentText {
  const hasSlides = format === "pptx" || format === "ppt" || format === "odp";
  const document = anydoc.toDocument(bytes, format);
  const writer = new MarkdownWriter(hasSlides);
  const parts = [
    marginNotes("header", margins?.headers),
    writer.write(document),
    marginNotes("footer", margins?.footers),
  ];
  const text = resolveMarks(parts.filter(Boolean).join("\n\n"));

  const lost = new Set([...(writer.hasPictures ? [LEFT_OUT.pictures] : []), ...leftOut]);
  if (/[\uF020-\uF0FF]/.test(text))
    lost.add("Some of its signs are in a symbol font, and could not be read.");
  return {
    format,
    text: text && `${text}\n`,
    leftOut: text || lost.size > 0 ? [...lost] : ["No text was found in it."],
  };
}

/** Each text once, unless it is only a page's number. */
function marginNotes(kind: "header" | "footer", texts: string[] = []): string {
  const worded = new Set(texts.filter((text) => !/^[\s-]*\d{0,3}[\s-]*$/.test(text)));
  return [...worded].map((text) => `[Page ${kind}: ${text}]`).join("\n");
}

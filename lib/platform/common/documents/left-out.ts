import { formatShortList } from "@/lib/domain/attachments";

export const LEFT_OUT = {
  pictures: "Its pictures are left out.",
  charts: "Its charts are left out, except for any values that the text shows as tables.",
  media: "Its sound and video are left out.",
  embedded: "The files that are embedded in it are left out.",
  macros: "Its macros are left out.",
  choices: "What is ticked or chosen in its form is left out. Save it as DOCX to have that read.",
};

/** By the names of the parts of a zip, or of the streams of a compound file. */
const PARTS: [keyof typeof LEFT_OUT, RegExp][] = [
  [
    "pictures",
    /^(?!docProps|Thumbnails).*\.(png|jpe?g|gif|bmp|tiff?|webp|svg|[ew]mf)$|^Pictures$/i,
  ],
  ["charts", /\/charts\/chart[^/]*\.xml$/],
  ["media", /\.(mp[34]|m4[av]|wav|wm[av]|mov|avi|ogg|webm)$/i],
  ["embedded", /\/embeddings\/|\/afchunk[^/]*$|^Object ?\d+(\/|$)|^ObjectPool\/./],
  ["macros", /vbaProject\.bin$|^(Basic|Scripts|Macros)\/./],
];

export function leftOutOfParts(names: string[]): string[] {
  return PARTS.filter(([, part]) => names.some((name) => part.test(name))).map(
    ([kind]) => LEFT_OUT[kind],
  );
}

export function leftOutAttachments(names: string[]): string[] {
  const list = formatShortList(names.map((name) => JSON.stringify(name)));
  return names.length > 0 ? [`The files attached to it are left out: ${list}.`] : [];
}

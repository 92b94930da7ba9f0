import { asTitle } from "@/lib/util/text";

const MAX_NAME_CHARS = 80;

/** A file that was made in the browser. */
export function fileOf(content: BlobPart, title: string, extension: string, type = ""): File {
  // Direction marks can make "gpj.exe" read as "exe.jpg".
  const name = asTitle(title.replace(/[\p{Bidi_Control}\\/:*?"<>|]/gu, " "), MAX_NAME_CHARS);
  return new File([content], `${name}.${extension}`, { type });
}

export function saveFile(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  URL.revokeObjectURL(href);
}

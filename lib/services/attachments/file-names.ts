import { resolvePath } from "@/lib/domain/files";
import { Problem } from "@/lib/util/problem";

/** A disk allows 255, and a name may still gain a number and a suffix. */
const MAX_STEM_BYTES = 200;
const ENDING = /(?<=[^/])(\.tar)?\.[a-z\d]{1,10}$|$/i;

/** Makes a file name that is valid on any disk, that a model can type, and that hides nothing. */
export function safeName(given: string): string {
  const name = given.toWellFormed().normalize().trim();
  const plain = name.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}/\\]/gu, "_");
  if (/^\.{0,2}$/.test(plain)) return "unnamed";
  const stem = plain.replace(ENDING, "");
  const { read } = new TextEncoder().encodeInto(stem, new Uint8Array(MAX_STEM_BYTES));
  return stem.slice(0, read) + plain.slice(stem.length);
}

/** A path inside a folder, as any system writes it. Refuses one that could lead out. */
export function safePath(given: string): string {
  const names = given.split(/[/\\]/).filter((name) => name !== "" && name !== ".");
  if (/^([/\\]|[a-z]:[/\\])/i.test(given) || names.includes("..")) {
    throw new Problem(400, `The path ${JSON.stringify(given)} leads outside the folder.`);
  }
  return resolvePath(names.map(safeName).join("/") || "unnamed");
}

/** "report.pdf", then "report (2).pdf". */
export function numberedPath(path: string, number: number): string {
  return number === 1 ? path : path.replace(ENDING, ` (${number})$&`);
}

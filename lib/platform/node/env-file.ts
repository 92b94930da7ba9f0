import { readFileSync, statSync } from "node:fs";
import { parse } from "dotenv";
import { errorMessage, Problem } from "@/lib/util/problem";

const OWN_LINE = /^[ \t]*(?:export[ \t]+)?(SKEIN_\w+)/gm;

/** Throws a Problem where the parser would pass over a setting in silence. */
export function readEnvFile(file: string): Record<string, string> {
  const text = textOf(file);
  if (text.includes("\0")) throw new Problem(400, `${file} must be saved as UTF-8.`);
  // Node 20's own parser loses the variable that follows a line of spaces.
  const saved = parse(text);
  for (const [, name = ""] of text.matchAll(OWN_LINE)) {
    if (!(name in saved))
      throw new Problem(400, `${file}: ${name} must be written as ${name}=value.`);
  }
  return saved;
}

function textOf(file: string): string {
  try {
    // Python projects often have a folder of this name.
    const isThere = statSync(file, { throwIfNoEntry: false })?.isDirectory() === false;
    return isThere ? new TextDecoder().decode(readFileSync(file)) : "";
  } catch (error) {
    throw new Problem(400, `${file} cannot be read: ${errorMessage(error)}`);
  }
}

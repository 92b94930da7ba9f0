import { RE2JS } from "re2js";
import { baseName } from "@/lib/domain/files";
import { errorMessage, Problem } from "@/lib/util/problem";

/** Matching takes time in proportion to this and to the text, and never more. */
const MAX_INSTRUCTIONS = 2_000;

const GLOB_MARKS: Record<string, string> = {
  "**/": "(?:.*/)?",
  "**": ".*",
  "*": "[^/]*",
  "?": "[^/]",
};

export function compilePattern(field: string, source: string, ignoreCase = false): RE2JS {
  let pattern: RE2JS;
  try {
    pattern = RE2JS.compile(source, ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
  } catch (error) {
    const help = "Escape ( [ { * + ? with \\. Lookaround and back-references are not supported.";
    throw new Problem(400, `${field}: ${errorMessage(error)}. ${help}`);
  }
  if (pattern.programSize() <= MAX_INSTRUCTIONS) return pattern;
  throw new Problem(400, `${field}: is too complex. Use fewer or smaller repeats.`);
}

/** Glob libraries make patterns that backtrack. A glob with no slash is matched against names. */
export function compileGlob(glob: string): (path: string) => boolean {
  const pattern = compilePattern("glob", `(?s)${expressionFor(glob.replace(/^\.\//, ""))}`);
  return (path) => pattern.testExact(glob.includes("/") ? path : baseName(path));
}

function expressionFor(glob: string): string {
  return glob.replace(/\*\*\/?|\{[^{}]*\}|[^]/gu, (mark) => {
    if (!/^\{.*\}$/s.test(mark)) return GLOB_MARKS[mark] ?? RE2JS.quote(mark);
    return `(?:${mark.slice(1, -1).split(",").map(expressionFor).join("|")})`;
  });
}

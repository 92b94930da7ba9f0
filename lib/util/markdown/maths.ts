import type { MarkedOptions } from "marked";

export interface MathsToken {
  type: "maths";
  raw: string;
  tex: string;
  isDisplay: boolean;
}

/** TeX allows no blank line in a formula, so a stray opening never reaches past its paragraph. */
const IN_DISPLAY = String.raw`(?:[^\n$\x60]|\n(?![ \t]*\n)|(?<=\\)\$){1,5000}?`;
const DOLLARS = String.raw`\$\$${IN_DISPLAY}\$\$`;
const DISPLAY = String.raw`${DOLLARS}|\\\[${IN_DISPLAY}\\\]`;
/** It touches both of its dollars, and no word follows: so "$5 and $10" and "$A/$B" are text. */
const DOLLAR = String.raw`\$(?!\s)(?:[^\n$\\\x60]|\\.){1,500}(?<!\s)\$(?![A-Za-z\d{(])`;
const INLINE = String.raw`${DOLLARS}|${DOLLAR}|\\\([^\n\x60]{1,500}?\\\)`;

/** The source of a pattern for any whole formula. */
export const FORMULA_PATTERN = `${INLINE}|${DISPLAY}`;

/** Within a line, `\[1\]` is how Markdown writes brackets, so that form needs lines of its own. */
const OWN_LINES = String.raw` {0,3}(${DISPLAY})[ \t]*(?:\n+|$)`;
const BLOCK_HERE = new RegExp(`^${OWN_LINES}`);
const BLOCK_AHEAD = new RegExp(`\n${OWN_LINES}`);
const INLINE_HERE = new RegExp(`^(${INLINE})`);

function tokenAt(pattern: RegExp, text: string, isDisplay: boolean): MathsToken | undefined {
  const [raw, formula] = pattern.exec(text) ?? [];
  if (!raw || !formula) return undefined;
  const marks = /^\$[^$]/.test(formula) ? 1 : 2;
  return { type: "maths", raw, tex: formula.slice(marks, -marks), isDisplay };
}

/** Teaches the parser `$…$` and `\(…\)` within a line, and `$$…$$` and `\[…\]` set apart. */
export const MATHS_EXTENSIONS: Required<NonNullable<MarkedOptions["extensions"]>> = {
  renderers: {},
  childTokens: {},
  block: [(text) => tokenAt(BLOCK_HERE, text, true)],
  startBlock: [(text) => BLOCK_AHEAD.exec(text)?.index],
  inline: [(text) => tokenAt(INLINE_HERE, text, false)],
  startInline: [(text) => text.search(/\$|\\\(/)],
};

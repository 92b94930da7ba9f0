import { Hooks, Lexer, Tokenizer, type Tokens, type TokensList } from "marked";
import { hasCjk } from "@/lib/util/cjk";
import { MATHS_EXTENSIONS } from "./maths";
import { spacedLink } from "./spaced-links";

const LETTER = String.raw`[\p{L}\p{N}]`;
const PUNCTUATION = String.raw`(?![*~])[\p{P}\p{S}]`;
const MARKS = String.raw`(?:\*{1,3}|~~)`;
/** Punctuation that only marks part from a letter, which is captured. */
const BESIDE_MARKS = new RegExp(
  `${PUNCTUATION}(?:(?=${MARKS}(${LETTER}))|(?<=(${LETTER})${MARKS}.))`,
  "gu",
);
const OPENING = new RegExp(`^${MARKS}(.)`, "u");

/*
 * CommonMark wants a space outside marks that have punctuation inside, as in `**Note:** text`.
 * Chinese, Japanese and Korean put none there, so beside their characters that rule is lifted.
 */

class CjkClosingMarks extends Hooks {
  override emStrongMask(text: string): string {
    return text.replace(BESIDE_MARKS, (sign, after = "", before = "") =>
      hasCjk(`${before}${sign}${after}`) ? "a".repeat(sign.length) : sign,
    );
  }
}

class CjkOpeningMarks extends Tokenizer {
  override emStrong(
    text: string,
    masked: string,
    before = "",
  ): Tokens.Em | Tokens.Strong | undefined {
    return super.emStrong(text, masked, opensBesideCjk(text, before) ? "" : before);
  }

  override del(text: string, masked: string, before = ""): Tokens.Del | undefined {
    return super.del(text, masked, opensBesideCjk(text, before) ? "" : before);
  }
}

function opensBesideCjk(text: string, before: string): boolean {
  const after = OPENING.exec(text)?.[1];
  return after !== undefined && hasCjk(before + after);
}

/** Markdown as Skein reads it: GitHub's, with formulas, and with spaces in a file's address. */
export function lexMarkdown(text: string): TokensList {
  return new Lexer({
    gfm: true,
    extensions: { ...MATHS_EXTENSIONS, inline: [...MATHS_EXTENSIONS.inline, spacedLink] },
    hooks: new CjkClosingMarks(),
    tokenizer: new CjkOpeningMarks(),
  }).lex(text);
}

export function languageOf({ lang = "" }: Tokens.Code): string {
  return lang.replace(/\s.*/s, "").toLowerCase();
}

// In a symbol font, a letter's code stands for another sign: 5 µg is stored as "5 mg".
import { codePoint } from "dingbat-to-unicode";

export function isSymbolFont(name = ""): boolean {
  return /^(Symbol|Wingdings( [23])?|Webdings)$/i.test(name);
}

/** Windows stores such a code either as it is or from U+F000 on. Any other is Unicode already. */
export function symbolOf(font: string, code: number): string {
  if (code < 0x20 || (code > 0xff && code >> 8 !== 0xf0)) return String.fromCharCode(code);
  return codePoint(font, code & 0xff)?.string ?? "\uFFFD";
}

export function symbolsOf(font: string, text: string): string {
  return text.replace(/[^]/g, (character) => symbolOf(font, character.charCodeAt(0)));
}

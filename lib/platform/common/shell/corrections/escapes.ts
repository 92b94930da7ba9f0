import { textOf } from "../content";
import { withStandIns } from "../stand-ins";

/** Each matches a run of escapes for bytes, or an escaped backslash, which begins none. */
export const HEX = /\\\\|(?:\\x[89a-f][\da-f])+/gi;
export const HEX_OR_OCTAL = /\\\\|(?:\\x[89a-f][\da-f]|\\0?[23][0-7]{2})+/gi;
export const ANY_OCTAL = /\\\\|(?:\\[0-7]{1,3})+/g;

/** Makes `\xfc` and `\374` mean the byte, where just-bash would take the character `ü` or the digits. */
export function spellBytes(text: string, escapes: RegExp): string {
  return text.replace(escapes, (run) => {
    if (run === "\\\\") return run;
    const bytes = Uint8Array.from(run.split("\\").slice(1), (digits) =>
      /^x/i.test(digits) ? Number.parseInt(digits.slice(1), 16) : Number.parseInt(digits, 8),
    );
    return textOf(withStandIns(bytes)).replace(/[\\-]/g, "\\$&");
  });
}

/** just-bash matches nothing with `\<` and `\>`. */
export function withWordEdges(pattern: string): string {
  return pattern.replace(/\\./g, (escape) => (/[<>]/.test(escape) ? "\\b" : escape));
}

// Where just-bash would take an argument in another sense than the real program, and not say so.
import { textOf } from "./content";
import { withStandIns } from "./stand-ins";

/** Each matches a run of escapes for bytes, or an escaped backslash, which begins none. */
const HEX = /\\\\|(?:\\x[89a-f][\da-f])+/gi;
const HEX_OR_OCTAL = /\\\\|(?:\\x[89a-f][\da-f]|\\0?[23][0-7]{2})+/gi;
const ANY_OCTAL = /\\\\|(?:\\[0-7]{1,3})+/g;

const UNSUPPORTED: Partial<Record<string, [pattern: RegExp, advice: string]>> = {
  tail: [/(^| )(-c ?|--bytes[= ])\+/, "-c +N is not supported. Give the number of last bytes"],
  tr: [/-\\[23][0-7]{2}/, "a range of bytes above \\177 is not supported. Try sed 's/[^ -~]//g'"],
  tar: [/^[a-zA-Z]*O|(^| )-[a-zA-Z]*O|--to-stdout/, "-O is not supported. Extract into /tmp"],
};

/** Why the command must not run, if it must not. */
export function refusalOf(name: string, args: string[]): string | undefined {
  const [pattern, advice] = UNSUPPORTED[name] ?? [];
  return pattern?.test(args.join(" ")) ? `${name}: ${advice}` : undefined;
}

/** Makes `\xfc` and `\374` mean the byte, where just-bash would take the character `ü` or the digits. */
export function withBytesSpeltOut(name: string, args: string[]): string[] {
  const spell = (escapes: RegExp, only?: number): string[] =>
    args.map((arg, at) => (at === (only ?? at) ? arg.replace(escapes, charactersOf) : arg));
  switch (name) {
    case "sed":
      return spell(HEX);
    case "awk":
      return spell(HEX_OR_OCTAL);
    case "tr":
      return spell(ANY_OCTAL);
    case "echo":
      return /^-n?en?$/.test(args[0] ?? "") ? spell(HEX_OR_OCTAL) : args;
    case "printf":
      return spell(HEX_OR_OCTAL, args[0] === "-v" ? 2 : args[0] === "--" ? 1 : 0);
    default:
      return args;
  }
}

function charactersOf(escapes: string): string {
  if (escapes === "\\\\") return escapes;
  const bytes = Uint8Array.from(escapes.split("\\").slice(1), (digits) =>
    /^x/i.test(digits) ? Number.parseInt(digits.slice(1), 16) : Number.parseInt(digits, 8),
  );
  return textOf(withStandIns(bytes)).replace(/[\\-]/g, "\\$&");
}

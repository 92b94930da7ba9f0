import { HEX, spellBytes, withWordEdges } from "./escapes";
import {
  hasOption,
  joinOptions,
  parseOptions,
  Unsupported,
  valuesOf,
  type Option,
} from "./options";

type Groups = Partial<Record<string, string>>;

const SCRIPT = ["-e", "--expression"];
const SCRIPT_FILE = ["-f", "--file"];

const patternUpTo = (end: string): string => String.raw`(?:\\.|\[[^\]]*\]|(?!${end})[^\\[])*`;
const ADDRESS = String.raw`\d+|\$|/${patternUpTo("/")}/`;
/** The parts of a script that hold text. Each is matched whole, so none is looked for within another. */
const PART = new RegExp(
  [
    String.raw`s(?<mark>[^\w\s\\])(?<pattern>${patternUpTo("\\k<mark>")})\k<mark>(?<replacement>(?:\\.|(?!\k<mark>)[^\\])*)\k<mark>(?<flags>\w*)`,
    String.raw`(?:(?<from>${ADDRESS}),(?<to>\+?(?:${ADDRESS})) *(?=c))?(?<command>[aic])(?<text>(?:\\.?|[^\\\n])*)`,
    String.raw`(?<address>/${patternUpTo("/")}/)`,
    String.raw`y/(?:\\.|[^\\/])*/(?:\\.|[^\\/])*/|[:btT][^;\n]*|[#rRwW][^\n]*`,
  ].join("|"),
  "gs",
);

export function sedArguments(args: string[]): string[] {
  if (args.some((arg) => /^-[Enr]*i[^Eenr]/.test(arg))) {
    throw new Unsupported("-i with a suffix", "Copy the file first.");
  }
  const { options, operands } = parseOptions(args, [...SCRIPT, ...SCRIPT_FILE]);
  if (!hasOption(options, ...SCRIPT, ...SCRIPT_FILE)) {
    if (operands.length === 0) return args;
    options.push(["-e", operands.shift()]);
  }
  if (
    valuesOf(options, ...SCRIPT)
      .at(-1)
      ?.endsWith("a\\")
  ) {
    throw new Unsupported("a\\ without text", "To end a last line, use awk 1.");
  }
  const corrected = options.map(([flag, value]): Option => {
    if (value === undefined || !SCRIPT.includes(flag)) return [flag, value];
    return ["-e", correctScript(value)];
  });
  return [...joinOptions(corrected), ...operands];
}

function correctScript(script: string): string {
  return spellBytes(script, HEX).replace(PART, (part, ...rest) =>
    correctPart(part, rest.at(-1) as Groups),
  );
}

function correctPart(part: string, groups: Groups): string {
  const {
    mark,
    pattern = "",
    replacement = "",
    flags = "",
    command,
    text = "",
    from,
    to,
    address,
  } = groups;
  if (address) return correctPattern(address);
  if (mark) {
    if (hasEscape(replacement, /[ULul]/)) {
      throw new Unsupported("changing case with \\U or \\L", "Use awk's toupper or tolower.");
    }
    if (/\d/.test(flags) && flags.includes("g")) {
      throw new Unsupported("a number together with the flag g", "Use awk.");
    }
    // just-bash takes the escapes out of a replacement twice.
    const escaped = replacement.replace(/\\./gs, (escape) =>
      escape === "\\\\" ? escape + escape : escape,
    );
    return ["s", correctPattern(pattern), escaped, flags].join(mark);
  }
  if (!command) return part;
  // just-bash would keep the backslash of `a\text`, and put the text of `c` in place of each line.
  const corrected = command + text.replace(/^ *\\(?=[^\s\\])/, " ");
  if (to === undefined) return corrected;
  if (!/^(\d+|\$)$/.test(to))
    throw new Unsupported("c on a range that ends at a pattern", "Give line numbers.");
  return `${correctPattern(from ?? "")},${to}{${to}!d;}\n${to}${corrected}`;
}

function correctPattern(pattern: string): string {
  if (hasEscape(pattern, /[1-9]/))
    throw new Unsupported("a back-reference in a pattern", "Use awk.");
  return withWordEdges(pattern);
}

function hasEscape(text: string, letter: RegExp): boolean {
  return (text.match(/\\./g) ?? []).some((escape) => letter.test(escape));
}

import { joinOptions, parseOptions, Unsupported } from "./options";

/** A string, a pattern or a comment. */
const NOT_CODE = /"(?:\\.|[^"\\])*"|(?<=(?:^|[(,~!&|{};\n])\s*)\/(?:\\.|[^/\\\n])+\/|#.*/g;
/** just-bash takes these for ordinary variables, and gives "" for a function that it lacks. */
const MISSING =
  /\b(RS|FPAT|FIELDWIDTHS|IGNORECASE|PROCINFO|BEGINFILE|ENDFILE)\b|\b(asorti?|patsplit|strtonum|typeof|isarray|and|or|xor|[lr]shift)(?=\()/;
const MATCH_INTO_ARRAY = /\bmatch\((?:[^(),]|\([^()]*\))*,[^(),]*,/;
/** `-v` does not reach these. */
const SEPARATOR = /^(FS|OFS|ORS|RS)=(.*)$/s;
/** One character is a plain separator, but just-bash would take these as patterns. */
const SIGN = "[|.*+?$(){}]";

export function awkArguments(args: string[]): string[] {
  const { options, operands } = parseOptions(args, ["-F", "-v", "-f"], true);
  const [program, ...files] = operands;
  if (program === undefined) return args;
  let settings = "";
  const others = options.filter(([flag, value = ""]) => {
    const [, name, text = ""] = SEPARATOR.exec(flag === "-F" ? `FS=${value}` : value) ?? [];
    if (!name || (flag === "-F" && !new RegExp(`^${SIGN}$`).test(text))) return true;
    settings += `BEGIN { ${name}="${text.replaceAll('"', '\\"')}" }\n`;
    return false;
  });
  return [...joinOptions(others), correctProgram(settings + program), ...files];
}

function correctProgram(program: string): string {
  const code = program.replace(NOT_CODE, '""');
  const missing = MISSING.exec(code)?.[0] ?? (MATCH_INTO_ARRAY.test(code) && "match into an array");
  if (missing) throw new Unsupported(missing, "Use sed, sort, xan or plainer awk.");
  const isArray = (name: string): boolean =>
    new RegExp(`\\b${name}\\[|\\bsplit\\([^;]*?, *${name} *[,)]`).test(code);
  const counters = new Set<string>();
  const rewrites: [RegExp, (found: string, ...groups: string[]) => string][] = [
    [/\blength\b(?! *\()/, () => "length($0)"],
    [
      /\blength *\( *(\w+) *\)/,
      (found, name = "") => {
        if (!isArray(name)) return found;
        counters.add(
          `\nfunction __count_${name}(__key, __n) { for (__key in ${name}) __n++; return __n + 0 }`,
        );
        return `__count_${name}()`;
      },
    ],
    // Naming an element makes it.
    [/(?<=[{;\n]\s*)\w+\[[^\]\n]*\](?= *[;}\n])/, (element) => `${element}=${element}`],
    // A quoted number is compared as text.
    [
      /([=!])= *"(\d[\d.]*)"(?= *(?:[)&|{?;]|$))/,
      (_, sign, number = "") => `${sign === "!" ? "!~" : "~"}"^${number.replaceAll(".", "[.]")}$"`,
    ],
    [
      new RegExp(`\\b(FS *= *OFS|OFS *= *FS|FS) *= *"(${SIGN})"`),
      (_, names = "", sign) => {
        if (/\bFS\b(?! *=)/.test(code))
          throw new Unsupported(`reading an FS of ${sign}`, `Write "${sign}" in its place.`);
        return `${names === "FS" ? "" : `OFS="${sign}"; `}FS="[${sign}]"`;
      },
    ],
  ];
  const corrected = rewrites.reduce((text, [pattern, rewrite]) => {
    const anywhere = new RegExp(`(${NOT_CODE.source})|${pattern.source}`, "g");
    return text.replace(
      anywhere,
      (found, skipped?: string, ...groups: string[]) => skipped ?? rewrite(found, ...groups),
    );
  }, program);
  return corrected + [...counters].join("");
}

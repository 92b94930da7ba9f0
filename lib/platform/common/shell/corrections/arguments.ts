// Where just-bash would take an argument in another sense than the real program, and not say so.
import type { ResolvedCommandContext } from "just-bash";
import { awkArguments } from "./awk";
import { ANY_OCTAL, HEX_OR_OCTAL, spellBytes } from "./escapes";
import { grepArguments } from "./grep";
import { hasOption, joinOptions, parseOptions, Unsupported, type Option } from "./options";
import { sedArguments } from "./sed";

/** Arguments with which just-bash does what the real program does. Throws `Unsupported` if there are none. */
export async function correctArguments(
  name: string,
  args: string[],
  context: ResolvedCommandContext,
): Promise<string[]> {
  const spell = (escapes: RegExp, only?: number): string[] =>
    args.map((arg, at) => (at === (only ?? at) ? spellBytes(arg, escapes) : arg));
  function refuse(pattern: RegExp, what: string, advice: string): void {
    if (pattern.test(args.join(" "))) throw new Unsupported(what, advice);
  }
  switch (name) {
    case "awk":
      return awkArguments(spell(HEX_OR_OCTAL));
    case "echo":
      return /^-n?en?$/.test(args[0] ?? "") ? spell(HEX_OR_OCTAL) : args;
    case "grep":
    case "egrep":
      return grepArguments(args, context);
    case "fgrep":
      return grepArguments(["-F", ...args], context);
    case "od":
      return odArguments(args);
    case "printf":
      return spell(HEX_OR_OCTAL, args[0] === "-v" ? 2 : args[0] === "--" ? 1 : 0);
    case "sed":
      return sedArguments(args);
    case "tail":
      refuse(/(^| )(-c ?|--bytes[= ])\+/, "-c +N", "Give the number of last bytes.");
      return args;
    case "tar":
      refuse(/^[a-zA-Z]*O|(^| )-[a-zA-Z]*O|--to-stdout/, "-O", "Extract into /tmp.");
      return args;
    case "tr":
      refuse(/-\\[23][0-7]{2}/, "a range of bytes above \\177", "Try sed 's/[^ -~]//g'.");
      return spell(ANY_OCTAL);
    case "xargs":
      return xargsArguments(args);
    default:
      return args;
  }
}

/** just-bash ignores any other option, and prints single bytes in octal. */
function odArguments(args: string[]): string[] {
  const { options, operands } = parseOptions(args, ["-A", "-t"]);
  const isKnown = (option: Option): boolean => /^-([bcv]|A[no]|t(x1|o1|c))$/.test(option.join(""));
  if (!options.every(isKnown) || !hasOption(options, "-b", "-c", "-t")) {
    throw new Unsupported("this format", "Use -c, -b or -tx1, with -An if you like.");
  }
  const given = options.filter((option) => option.join("") !== "-Ao");
  return [...joinOptions(given), ...operands];
}

function xargsArguments(args: string[]): string[] {
  const { options, operands } = parseOptions(args, ["-I", "-d", "-n", "-P"], true);
  const takesLines = hasOption(options, "-I") && !hasOption(options, "-d", "-0", "--null");
  return [...(takesLines ? ["-d", "\\n"] : []), ...joinOptions(options), ...operands];
}

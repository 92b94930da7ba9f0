import { ANSWER_REACHES, type Ask } from "@/lib/domain/asks";
import { MAX_ANSWER_CHARS } from "@/lib/domain/limits";
import type { NewAnswer } from "@/lib/domain/requests";
import { oneLine, printable } from "@/lib/util/printable";

/** A letter for each answer to an approval, by its reach. */
const LETTERS = {
  once: { allow: "y", refuse: "n" },
  chat: { allow: "c", refuse: "nc" },
  alike: { allow: "a", refuse: "na" },
};

/** Prefixes each line of a model's text with a bar, so that it cannot be mistaken for Skein's. */
function quoted(text: string): string {
  return printable(text).replace(/^/gm, "  │ ");
}

export function formatAsk({ kind, asker, title, detail, options = [], scopes }: Ask): string {
  const who = oneLine(asker.name);
  if (kind === "question") {
    return [
      `${who} has a question:`,
      quoted(title),
      ...options.map((option, at) => `  ${at + 1}  ${oneLine(option)}`),
      `Type ${options.length > 0 ? "a number or " : ""}your answer. An empty line declines.`,
    ].join("\n");
  }
  const choices = ANSWER_REACHES.flatMap((reach) => {
    const { allow, refuse } = LETTERS[reach];
    const covers = reach === "once" ? "this once" : scopes[reach]?.label;
    if (!covers) return [];
    const lasts = reach === "once" ? "" : ", for the rest of the chat";
    return `  ${allow} allows, ${refuse.padEnd(2)} refuses: ${oneLine(covers)}${lasts}`;
  });
  return [
    `${who} needs approval: ${oneLine(title)}`,
    ...(detail ? [quoted(detail)] : []),
    ...choices,
    "A reason may follow a refusal. An empty line refuses.",
  ].join("\n");
}

/** Null if the line is no answer to this ask. */
export function parseAnswer(line: string, { kind, options = [], scopes }: Ask): NewAnswer | null {
  const text = line.trim();
  if (text === "") return { allow: false, reach: "once" };
  if (text.length > MAX_ANSWER_CHARS) return null;
  if (kind === "question") {
    // Where the options are numbers themselves, "2" means what it says.
    const numbered = options.find((_, at) => text === String(at + 1) && !options.includes(text));
    return { allow: true, reach: "once", text: numbered ?? text };
  }
  const [word = ""] = text.split(/\s/, 1);
  const letters = word.toLowerCase().replace(/^(y)es$|^(n)o$/, "$1$2");
  const reason = text.slice(word.length).trim() || undefined;
  for (const reach of ANSWER_REACHES.filter((one) => one === "once" || scopes[one])) {
    // "a bad idea" must not allow everything alike.
    if (letters === LETTERS[reach].allow && !reason) return { allow: true, reach };
    if (letters === LETTERS[reach].refuse) return { allow: false, reach, text: reason };
  }
  return null;
}

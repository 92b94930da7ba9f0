import { replaceCodeBlocks } from "@/lib/util/code-fence";
import type { ThreadPlace } from "./step-address";

/** What follows `@` to address a chat's agent. */
export const AGENT_HANDLE = "agent";

export interface NamedPerson {
  id: string;
  name: string;
}

export interface LabelledPerson extends NamedPerson {
  /** Their name, with a number if someone else has it too. */
  label: string;
}

/** The message or the comment that mentions someone. */
export interface MentionPlace {
  sessionId: string;
  messageId: string;
  /** Only for a comment, whose id is then the `messageId`. */
  thread?: ThreadPlace;
}

export interface Mention {
  /** Where its `@` is, and where the name ends. */
  start: number;
  end: number;
  /** Everyone of that name or label. Empty for the agent. */
  people: NamedPerson[];
}

/** Scripts that are written without spaces have no word for a mention to be inside of. */
const IN_WORD = String.raw`(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}])[\p{L}\p{M}\p{N}_]`;
const ENDS_IN_ADDRESS = new RegExp(String.raw`(?:${IN_WORD}[.+-]?|[/@\\])$`, "u");
const CONTINUES_WORD = new RegExp(`^[./@-]?${IN_WORD}`, "u");
const AT_WORD = /@\p{L}(?:[./@-]?[\p{L}\p{M}\p{N}_])*/gu;
const INLINE_CODE = /(?<!`)(`{1,3})(?!`).*?(?<!`)\1(?!`)/g;

/** Numbers the people who share a name, in the order given: "Sam (1)" and "Sam (2)". */
export function withLabels<Named extends NamedPerson>(
  team: readonly Named[],
): (Named & LabelledPerson)[] {
  const names = team.map(({ name }) => name.toLowerCase());
  // Someone may have chosen a name that looks like a label.
  const taken = new Set(names);
  return team.map((person) => {
    const folded = person.name.toLowerCase();
    const isUnique = names.indexOf(folded) === names.lastIndexOf(folded);
    if (isUnique) return { ...person, label: person.name };
    let number = 1;
    while (taken.has(`${folded} (${number})`)) number++;
    taken.add(`${folded} (${number})`);
    return { ...person, label: `${person.name} (${number})` };
  });
}

/** Whether an `@` at this place can begin a mention, as it cannot inside an address. */
export function canBeginMention(text: string, at: number): boolean {
  return !ENDS_IN_ADDRESS.test(text.slice(Math.max(0, at - 3), at));
}

/** Each `@agent` and `@Full Name` outside code and addresses, in any case. The longest name wins. */
export function findMentions(text: string, team: readonly LabelledPerson[]): Mention[] {
  if (!text.includes("@")) return [];
  const prose = withoutCode(text);
  const handles = [AGENT_HANDLE, ...team.flatMap(handlesOf)]
    .map((name) => ({ length: name.length, folded: name.toLowerCase() }))
    .toSorted((a, b) => b.length - a.length);
  const longest = handles[0]?.length ?? 0;
  const mentions: Mention[] = [];
  for (const { index: start } of prose.matchAll(/@(?=[^\s@])/g)) {
    if (start < (mentions.at(-1)?.end ?? 0) || !canBeginMention(prose, start)) continue;
    const rest = prose.slice(start + 1, start + 4 + longest);
    const lowered = rest.toLowerCase();
    const handle = handles.find(
      ({ folded, length }) =>
        lowered.startsWith(folded) &&
        // A letter can grow when it is lowered.
        rest.slice(0, length).toLowerCase() === folded &&
        !CONTINUES_WORD.test(rest.slice(length)),
    );
    if (!handle) continue;
    const isAgent = handle.folded === AGENT_HANDLE;
    const people = isAgent
      ? []
      : team.filter((person) =>
          handlesOf(person).some((name) => name.toLowerCase() === handle.folded),
        );
    mentions.push({ start, end: start + 1 + handle.length, people });
  }
  return mentions;
}

/** The word of each `@word` that looks like a mention, but names nobody. */
export function findMisses(text: string, team: readonly LabelledPerson[]): string[] {
  const starts = new Set(findMentions(text, team).map(({ start }) => start));
  const prose = withoutCode(text);
  const misses = [...prose.matchAll(AT_WORD)]
    .filter(({ index }) => !starts.has(index) && canBeginMention(prose, index))
    .map(([word]) => word.slice(1))
    // Such as a package or an address.
    .filter((word) => !/[./@]/.test(word));
  return [...new Set(misses)];
}

export function mentionsAgent(mentions: readonly Mention[]): boolean {
  return mentions.some(({ people }) => people.length === 0);
}

function handlesOf({ name, label }: LabelledPerson): string[] {
  return [...new Set([name, label])];
}

function withoutCode(text: string): string {
  const unfenced = replaceCodeBlocks(text, ({ start, end }) => blank(text.slice(start, end)));
  return unfenced.replace(INLINE_CODE, blank);
}

function blank(code: string): string {
  return " ".repeat(code.length);
}

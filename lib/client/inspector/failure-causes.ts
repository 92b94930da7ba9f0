import type { Card } from "@/lib/domain/session";
import { sha256Hex } from "@/lib/util/digest";
import { getOrCreate } from "@/lib/util/maps";

/** Children that failed for one reason. */
export interface FailureCause {
  /** A hash, because it goes into the URL, where an error's text does not belong. */
  id: string;
  /** The first card's error is shown for the whole group. */
  cards: [Card, ...Card[]];
}

const ENDPOINT = /^The model endpoint at \S+/;
/** What follows is about one child's attempt. */
const SCHEMA_ERROR_DETAILS = /(?<=broke the schema \d+ times\.).*/s;
/** Counts, times and ids differ between failures that are alike. */
const VARIABLE_PARTS = /(?<![\w-])[\w-]*\d[\w-]*/g;
/** A code tells them apart: one that is called so, one in brackets, or one such as ORA-00942. */
const NAMED_CODES = /(?<=(?:HTTP|code|status|errno|error)[\s"':=#]{1,4})[\w-]*\d[\w-]*/gi;
const BARE_CODES = /(?<=[[(])\d{3,6}(?=[\])])|(?<![\w-])[A-Z]{1,6}[-_]?\d{2,5}(?![\w-])/g;

const ids = new WeakMap<Card, string>();

/** A failure's error, shortened so that its cause fits on one line. */
export function summarizeError({ error }: Card): string {
  return (error ?? "").replace(ENDPOINT, "The endpoint").replace(SCHEMA_ERROR_DETAILS, "");
}

export function causeIdOf(card: Card): string {
  return getOrCreate(ids, card, () => {
    const error = summarizeError(card);
    const codes = [NAMED_CODES, BARE_CODES].flatMap((kind) => error.match(kind) ?? []);
    const pattern = [card.stopReason, error.replace(VARIABLE_PARTS, "#"), ...codes].join(" ");
    return sha256Hex(pattern, 8);
  });
}

/** The commonest first. */
export function groupFailuresByCause(cards: readonly Card[]): FailureCause[] {
  const causes = new Map<string, FailureCause>();
  for (const card of cards.filter(({ status }) => status === "failed")) {
    const id = causeIdOf(card);
    const cause = causes.get(id);
    if (cause) cause.cards.push(card);
    else causes.set(id, { id, cards: [card] });
  }
  return [...causes.values()].toSorted((a, b) => b.cards.length - a.cards.length);
}

import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import type { Card } from "@/lib/domain/session";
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
/** Counts, times and ids differ between failures that are alike. An HTTP status tells them apart. */
const VARIABLE_PARTS = /(?<!HTTP |[\w-])[\w-]*\d[\w-]*/g;

const ids = new WeakMap<Card, string>();

/** A failure's error, shortened so that its cause fits on one line. */
export function summarizeError({ error }: Card): string {
  return (error ?? "").replace(ENDPOINT, "The endpoint").replace(SCHEMA_ERROR_DETAILS, "");
}

export function causeIdOf(card: Card): string {
  return getOrCreate(ids, card, () => {
    const pattern = `${card.stopReason} ${summarizeError(card).replace(VARIABLE_PARTS, "#")}`;
    return bytesToHex(sha256(utf8ToBytes(pattern))).slice(0, 8);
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

import type { Card } from "@/lib/domain/session";
import { pluralize } from "@/lib/util/text";
import type { Subtree } from "../live/subtree";

/** A group of up to this many shows every card. */
export const MAX_UNFOLDED_CARDS = 12;
const SHOWN_URGENT = 8;
const SHOWN_RUNNING = 3;

/** The cards of a group that are shown: those that need a person, then failures, then the rest. */
export function visibleCards(
  cards: Card[],
  waiting: Subtree["waitingDescendants"],
  isFolded: boolean,
): Card[] {
  const asks = (card: Card): boolean => needsPerson(card, waiting);
  const asking = cards.filter(asks);
  const failed = cards.filter((card) => !asks(card) && card.status === "failed");
  const others = cards.filter((card) => !asks(card) && card.status !== "failed");
  if (!isFolded) return [...asking, ...failed, ...others];
  // Neither kind may crowd the other out.
  const shownAsking = asking.slice(0, Math.max(SHOWN_URGENT / 2, SHOWN_URGENT - failed.length));
  return [
    ...shownAsking,
    ...failed.slice(0, SHOWN_URGENT - shownAsking.length),
    ...others.filter(({ status }) => status === "running").slice(0, SHOWN_RUNNING),
  ];
}

/** Says what a folded group leaves out, so that no question or failure goes unnoticed. */
export function describeHiddenCards(
  hidden: Card[],
  waiting: Subtree["waitingDescendants"],
): string {
  const asking = hidden.filter((card) => needsPerson(card, waiting)).length;
  const failed = hidden.filter(({ status }) => status === "failed").length;
  return [
    `${pluralize(hidden.length, "child", "children")} not shown`,
    asking > 0 && `${asking} waiting for you`,
    failed > 0 && `${failed} failed`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function needsPerson({ id, status }: Card, waiting: Subtree["waitingDescendants"]): boolean {
  return status === "waiting" || waiting.has(id);
}

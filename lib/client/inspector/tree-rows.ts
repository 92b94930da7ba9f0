import type { Card } from "@/lib/domain/session";
import { byCost } from "@/lib/domain/usage";
import { STATUSES_BY_URGENCY, workingTimeMs } from "../live/subtree";
import { causeIdOf } from "./failure-causes";
import { createTextMatcher } from "./text-matcher";

export const TREE_ORDERS = {
  created: "Oldest first",
  status: "Urgent first",
  time: "Longest first",
  cost: "Costliest first",
};
export type TreeOrder = keyof typeof TREE_ORDERS;

interface TreeFilter {
  status: string | null;
  cause: string | null;
  query: string;
}

export interface TreeRow {
  card: Card;
  /** From 1, as are the next two. */
  level: number;
  place: number;
  siblings: number;
  /** Undefined for a row with none beneath it. */
  isExpanded: boolean | undefined;
  /** Of all beneath it, while it is collapsed. */
  hiddenIds: string[] | undefined;
  /** False for a row that only leads to a match. */
  isMatch: boolean;
}

interface TreeRowOptions {
  rootId: string;
  filter: TreeFilter;
  order: TreeOrder;
  collapsed: ReadonlySet<string>;
  now: number;
}

const cardMatcher = createTextMatcher(({ id, label, model, provider, error, preview }: Card) =>
  [id, label, model ?? provider, error, preview?.text].join("\n"),
);

/** The rows of the tree from top to bottom: every match, beneath the ancestors that lead to it. */
export function treeRows(descendants: readonly Card[], options: TreeRowOptions): TreeRow[] {
  const { rootId, filter, order, collapsed, now } = options;
  const matches = new Set(descendants.filter(matcherFor(filter)));
  const byId = new Map(descendants.map((card) => [card.id, card]));
  const childrenOf = new Map<string, Set<Card>>();
  for (const match of matches) {
    for (let card: Card | undefined = match; card; card = byId.get(card.parentId)) {
      childrenOf.set(card.parentId, (childrenOf.get(card.parentId) ?? new Set<Card>()).add(card));
    }
  }

  const compare = comparerFor(order, now);
  const idsBeneath = (parentId: string): string[] =>
    [...(childrenOf.get(parentId) ?? [])].flatMap(({ id }) => [id].concat(idsBeneath(id)));
  const rowsBeneath = (parentId: string, level: number): TreeRow[] =>
    [...(childrenOf.get(parentId) ?? [])]
      .toSorted((a, b) => compare(a, b) || a.position - b.position)
      .flatMap((card, at, { length: siblings }) => {
        const isExpanded = childrenOf.has(card.id) ? !collapsed.has(card.id) : undefined;
        const row = {
          card,
          level,
          place: at + 1,
          siblings,
          isExpanded,
          hiddenIds: isExpanded === false ? idsBeneath(card.id) : undefined,
          isMatch: matches.has(card),
        };
        return isExpanded ? [row, ...rowsBeneath(card.id, level + 1)] : row;
      });
  return rowsBeneath(rootId, 1);
}

function matcherFor({ status, cause, query }: TreeFilter): (card: Card) => boolean {
  const isFound = cardMatcher(query);
  return (card) =>
    (status === null || card.status === status) &&
    (cause === null || (card.status === "failed" && causeIdOf(card) === cause)) &&
    isFound(card);
}

function comparerFor(order: TreeOrder, now: number): (a: Card, b: Card) => number {
  switch (order) {
    case "created":
      return () => 0;
    case "status":
      return (a, b) =>
        STATUSES_BY_URGENCY.indexOf(a.status) - STATUSES_BY_URGENCY.indexOf(b.status);
    case "time":
      return (a, b) => workingTimeMs(b, now) - workingTimeMs(a, now);
    case "cost":
      return (a, b) => byCost(a.usage, b.usage);
  }
}

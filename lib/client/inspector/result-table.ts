import type { ChildResult } from "@/lib/domain/receipts";
import type { Card } from "@/lib/domain/session";
import type { Json } from "@/lib/util/json";
import { amountIn } from "./amounts";
import { createTextMatcher } from "./text-matcher";

export interface ResultRow {
  card: Card;
  /** Undefined until it has given a result that conforms. */
  found: ChildResult | undefined;
}

export interface ResultColumn {
  /** A result field's id starts with a dot, so it cannot clash with `child` or `status`. */
  id: string;
  name: string;
  valueOf: (row: ResultRow) => Json | undefined;
}

export interface ResultView {
  status: string | null;
  query: string;
  /** The id of the one column that `query` is about. */
  within: string | null;
  /** A column's id, after a minus if it descends. */
  sort: string | null;
}

const OWN_COLUMNS: ResultColumn[] = [
  { id: "child", name: "Child", valueOf: ({ card }) => card.label },
  { id: "status", name: "Status", valueOf: ({ card }) => card.status },
];

const COMPARISON = /^\s*([<>]=?|=)(.+)/;
const collator = new Intl.Collator(undefined, { numeric: true });
const resultMatcher = createTextMatcher(({ result }: ChildResult) =>
  Object.values(result).map(cellText).join("\n"),
);
const cardMatcher = createTextMatcher(({ label, status }: Card) => `${label}\n${status}`);

export function columnsOf(results: readonly ChildResult[]): ResultColumn[] {
  const fields = [...new Set(results.flatMap((found) => found.fields))];
  return [
    ...OWN_COLUMNS,
    ...fields.map((name) => ({
      id: `.${name}`,
      name,
      valueOf: ({ found }: ResultRow) =>
        found && Object.hasOwn(found.result, name) ? found.result[name] : undefined,
    })),
  ];
}

/** A list of plain values reads as a list, and anything deeper as JSON. */
export function cellText(value: Json | undefined): string {
  if (value === undefined || value === null) return "";
  if (typeof value !== "object") return String(value);
  const isFlatList = Array.isArray(value) && value.every((item) => typeof item !== "object");
  return isFlatList ? value.map(cellText).join(", ") : JSON.stringify(value);
}

/** One row for each child that the view keeps, in its order. */
export function resultRows(
  descendants: readonly Card[],
  results: readonly ChildResult[],
  columns: ResultColumn[],
  { status, query, within, sort }: ResultView,
): ResultRow[] {
  const byChild = new Map(results.map((found) => [found.childId, found]));
  const searched = columns.find(({ id }) => id === within);
  const rows = descendants
    .filter((card) => status === null || card.status === status)
    .map((card) => ({ card, found: byChild.get(card.id) }))
    .filter(
      comparisonMatcher(query, searched ? [searched] : columns.slice(OWN_COLUMNS.length)) ??
        (searched ? cellMatcher(searched, query) : rowMatcher(query)),
    );
  const sorted = columns.find(({ id }) => id === sort?.replace(/^-/, ""));
  return sorted ? sortedBy(rows, sorted, sort?.startsWith("-") ? -1 : 1) : rows;
}

type RowTest = (row: ResultRow) => boolean;

/** Each word may be in another cell, as in "failed survey". */
function rowMatcher(query: string): RowTest {
  const words = query.split(/\s+/).map((word): RowTest => {
    const [inCard, inResult] = [cardMatcher(word), resultMatcher(word)];
    return ({ card, found }) => inCard(card) || (found !== undefined && inResult(found));
  });
  return (row) => words.every((isIn) => isIn(row));
}

function cellMatcher({ valueOf }: ResultColumn, query: string): RowTest {
  return createTextMatcher((row: ResultRow) => cellText(valueOf(row)))(query);
}

/** For a query such as "> 1,000", whether any of these columns has such an amount. */
function comparisonMatcher(query: string, columns: ResultColumn[]): RowTest | undefined {
  const [, signs = "", operand] = COMPARISON.exec(query) ?? [];
  const bound = amountIn(operand);
  if (bound === undefined) return undefined;
  return (row) =>
    columns.some(({ valueOf }) => {
      const amount = amountIn(valueOf(row));
      return amount !== undefined && signs.includes("<=>".charAt(Math.sign(amount - bound) + 1));
    });
}

/** Amounts come before other text, and empty cells last in either direction. */
function sortedBy(rows: ResultRow[], { valueOf }: ResultColumn, direction: 1 | -1): ResultRow[] {
  const keyed = rows.map((row) => {
    const value = valueOf(row);
    const [text, amount] = [cellText(value), amountIn(value)];
    return { row, text, amount: amount ?? 0, kind: amount !== undefined ? 0 : text ? 1 : 2 };
  });
  return keyed
    .toSorted(
      (a, b) =>
        a.kind - b.kind || direction * (a.amount - b.amount || collator.compare(a.text, b.text)),
    )
    .map(({ row }) => row);
}

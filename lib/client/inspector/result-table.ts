import type { ChildResult } from "@/lib/domain/receipts";
import type { Card } from "@/lib/domain/session";
import type { Json } from "@/lib/util/json";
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

const COMPARISON = /^\s*([<>]=?|=)\s*(-?\d*\.?\d+)\s*$/;
const collator = new Intl.Collator(undefined, { numeric: true });
const resultMatcher = createTextMatcher(({ result }: ChildResult) =>
  Object.values(result).map(cellText).join("\n"),
);
const labelMatcher = createTextMatcher(({ label }: Card) => label);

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
    .filter(searched ? cellMatcher(searched, query) : rowMatcher(query));
  const sorted = columns.find(({ id }) => id === sort?.replace(/^-/, ""));
  return sorted ? sortedBy(rows, sorted, sort?.startsWith("-") ? -1 : 1) : rows;
}

function rowMatcher(query: string): (row: ResultRow) => boolean {
  const [inLabel, inResult] = [labelMatcher(query), resultMatcher(query)];
  return ({ card, found }) => inLabel(card) || (found !== undefined && inResult(found));
}

/** A query such as "> 10" compares numbers. Anything else is matched as text. */
function cellMatcher({ valueOf }: ResultColumn, query: string): (row: ResultRow) => boolean {
  const [, signs, bound] = COMPARISON.exec(query) ?? [];
  if (signs === undefined)
    return createTextMatcher((row: ResultRow) => cellText(valueOf(row)))(query);
  return (row) => {
    const value = valueOf(row);
    return (
      typeof value === "number" &&
      signs.includes("<=>".charAt(Math.sign(value - Number(bound)) + 1))
    );
  };
}

/** Numbers come before text, and empty cells last in either direction. */
function sortedBy(rows: ResultRow[], { valueOf }: ResultColumn, direction: 1 | -1): ResultRow[] {
  const keyed = rows.map((row) => {
    const value = valueOf(row);
    const text = cellText(value);
    return { row, text, kind: typeof value === "number" ? 0 : text === "" ? 2 : 1 };
  });
  return keyed
    .toSorted(
      (a, b) =>
        a.kind - b.kind ||
        direction *
          (a.kind === 0 ? Number(a.text) - Number(b.text) : collator.compare(a.text, b.text)),
    )
    .map(({ row }) => row);
}

import {
  MAX_ODD_ONES,
  type EmptyFields,
  type Excess,
  type FailedTool,
  type OddOne,
  type OddOnes,
  type OddReason,
} from "@/lib/domain/odd-ones";
import type { Card } from "@/lib/domain/session";
import { totalTokens } from "@/lib/domain/usage";
import type { Json, JsonObject } from "@/lib/util/json";

/** Fewer children than this say too little about what is usual. */
export const MIN_COMPARED = 5;
const MIN_TIMES_TYPICAL = 3;
/** The usual bound on a modified z-score, and what makes a median deviation a standard one. */
const MIN_DEVIATIONS = 3.5;
const DEVIATION_SCALE = 1.4826;
/** A smaller difference is not worth a look, however many times the typical amount it is. */
const MIN_EXCESS = { cost: 0.001, tokens: 1_000, time: 2_000 };
const MIN_FILLED_SHARE = 0.8;

/** A child that has ended, as its reader may see it. */
export interface EndedChild {
  card: Pick<Card, "id" | "status" | "usage" | "workedMs" | "rejectedResults">;
  result?: JsonObject;
  failedTool?: FailedTool;
}

type Check = (child: EndedChild) => OddReason | undefined;

/** Each list holds siblings that did the same kind of work. */
export function rankOddOnes(peerGroups: Iterable<EndedChild[]>): OddOnes {
  const found = [...peerGroups]
    .flatMap(oddOnesAmong)
    .map((one) => ({ one, weight: one.reasons.reduce((sum, why) => sum + weightOf(why), 0) }))
    .toSorted((a, b) => b.weight - a.weight);
  return { oddOnes: found.slice(0, MAX_ODD_ONES).map(({ one }) => one), total: found.length };
}

function oddOnesAmong(peers: EndedChild[]): OddOne[] {
  const isPriced =
    peers.every(({ card }) => card.usage.unpricedCalls === 0) &&
    peers.some(({ card }) => card.usage.knownCost > 0);
  const checks: Check[] = [
    isPriced
      ? excessCheck("cost", peers, ({ usage }) => usage.knownCost)
      : excessCheck("tokens", peers, ({ usage }) => totalTokens(usage)),
    excessCheck("time", peers, ({ workedMs }) => workedMs),
    emptyFieldsCheck(peers),
    ({ card: { rejectedResults: count } }) => (count > 0 ? { kind: "refused", count } : undefined),
    ({ failedTool }) => failedTool,
  ];
  return peers.flatMap((child) => {
    const reasons = checks.flatMap((check) => check(child) ?? []);
    if (reasons.length === 0) return [];
    return {
      childId: child.card.id,
      reasons: reasons.toSorted((a, b) => weightOf(b) - weightOf(a)),
    };
  });
}

/**
 * Medians are not moved by the very children that are sought. Cost and time spread by ratios, so
 * deviations are taken between logarithms: otherwise a wide run's long tail would all count.
 */
function excessCheck(
  kind: Excess["kind"],
  peers: EndedChild[],
  measure: (card: EndedChild["card"]) => number,
): Check {
  const amounts = peers
    .filter(({ card }) => card.status === "completed")
    .map(({ card }) => measure(card))
    .filter((amount) => amount > 0);
  if (amounts.length < MIN_COMPARED) return () => undefined;
  const typical = median(amounts);
  const deviation =
    DEVIATION_SCALE * median(amounts.map((one) => Math.abs(Math.log(one / typical))));
  const bound = Math.max(
    typical * MIN_TIMES_TYPICAL,
    typical * Math.exp(MIN_DEVIATIONS * deviation),
    typical + MIN_EXCESS[kind],
  );
  return ({ card }) =>
    measure(card) >= bound ? { kind, amount: measure(card), typical } : undefined;
}

function median(values: number[]): number {
  const sorted = Float64Array.from(values).toSorted();
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

function emptyFieldsCheck(peers: EndedChild[]): Check {
  const results = peers.flatMap(({ result }) => (result ? [result] : []));
  if (results.length < MIN_COMPARED) return () => undefined;
  const counts = new Map<string, number>();
  for (const [field, value] of results.flatMap((result) => Object.entries(result))) {
    if (!isEmpty(value)) counts.set(field, (counts.get(field) ?? 0) + 1);
  }
  const usual = [...counts].filter(([, count]) => count >= MIN_FILLED_SHARE * results.length);
  return ({ result }): EmptyFields | undefined => {
    if (!result) return undefined;
    const empty = usual.filter(
      ([field]) => !Object.hasOwn(result, field) || isEmpty(result[field]),
    );
    if (empty.length === 0) return undefined;
    const filled = empty.reduce((least, [, count]) => Math.min(least, count), Infinity);
    const fields = empty.map(([field]) => field);
    return { kind: "empty", fields, filled, siblings: results.length - 1 };
  };
}

/** Zero and false are answers. */
function isEmpty(value: Json | undefined): boolean {
  if (typeof value === "string") return value.trim() === "";
  return (
    value === undefined ||
    value === null ||
    (typeof value === "object" && Object.keys(value).length === 0)
  );
}

/** An answer that may be wrong outweighs a dear one, unless that is about ten times the usual. */
function weightOf(reason: OddReason): number {
  switch (reason.kind) {
    case "tool":
      return 2 + (2 * reason.failed) / reason.calls;
    case "empty":
      return 2 + Math.log2(1 + reason.fields.length);
    case "refused":
      return reason.count;
    default:
      return Math.log2(reason.amount / reason.typical);
  }
}

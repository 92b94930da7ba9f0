import type { Excess, OddReason } from "@/lib/domain/odd-ones";
import { pluralize } from "@/lib/util/text";
import { formatDollars, formatElapsed, formatExactCount, formatList } from "../text/format";

const MAX_NAMED_FIELDS = 3;

/** Why a child deserves a look, as a sentence with its figures. */
export function describeOddReason(reason: OddReason): string {
  switch (reason.kind) {
    case "cost":
      return `Cost ${formatDollars(reason.amount)}, ${against(reason, formatDollars)}.`;
    case "tokens":
      return `Used ${pluralize(reason.amount, "token")}, ${against(reason, (typical) => formatExactCount(Math.round(typical)))}.`;
    case "time":
      return `Worked for ${formatElapsed(reason.amount)}, ${against(reason, formatElapsed)}.`;
    case "empty": {
      const { fields, filled, siblings } = reason;
      const others = pluralize(siblings, "sibling");
      const who =
        filled === siblings ? `all ${others}` : `${formatExactCount(filled)} of ${others}`;
      return `Left ${listFields(fields)} empty, which ${who} filled.`;
    }
    case "refused":
      return `Its schema refused ${pluralize(reason.count, "result")}.`;
    case "tool": {
      const { tool, failed, calls } = reason;
      if (failed < calls)
        return `Answered right after ${tool} failed, as ${failed} of its ${calls} calls did.`;
      return `Answered although ${calls === 1 ? "its only call" : `all ${calls} calls`} of ${tool} failed.`;
    }
  }
}

function against({ amount, typical }: Excess, format: (amount: number) => string): string {
  return `${formatExactCount(Math.round(amount / typical))} times its siblings' usual ${format(typical)}`;
}

function listFields(fields: string[]): string {
  const named = fields.slice(0, MAX_NAMED_FIELDS).map((field) => `“${field}”`);
  const rest = fields.length - named.length;
  return formatList(rest > 0 ? [...named, pluralize(rest, "more field")] : named);
}

import Link from "next/link";
import type { ReactNode } from "react";
import { sessionHref } from "@/lib/client/browser/hrefs";
import { useLive } from "@/lib/client/live/use-live";
import { addUsage, byCost, NO_USAGE } from "@/lib/domain/usage";
import { pluralize } from "@/lib/util/text";
import { UsageShares, UsageTotals, type UsageShare } from "./totals";

const MAX_NAMED_CHILDREN = 30;

export function UsageBreakdown(): ReactNode {
  const session = useLive((state) => state.session);
  const cards = useLive((state) => state.subtree.cards);
  const children = [...cards.values()]
    .filter(({ id, usage }) => id !== session.id && usage.calls > 0)
    .toSorted((a, b) => byCost(a.usage, b.usage));
  const rest = children.slice(MAX_NAMED_CHILDREN);

  const shares: UsageShare[] = [{ key: session.id, name: "This agent", usage: session.usage }];
  for (const { id, label, model, mode, provider, usage } of children.slice(0, MAX_NAMED_CHILDREN)) {
    const lines = (
      <>
        <span className="line-clamp-1">{label}</span>
        <span className="line-clamp-1 text-xs text-muted">{model ?? provider}</span>
      </>
    );
    const name =
      mode === "external" ? (
        lines
      ) : (
        <Link href={sessionHref(id)} prefetch={false} className="block rounded hover:underline">
          {lines}
        </Link>
      );
    shares.push({ key: id, name, usage });
  }
  if (rest.length > 0) {
    const usage = rest.map((card) => card.usage).reduce(addUsage, NO_USAGE);
    shares.push({
      key: "rest",
      name: pluralize(rest.length, "other child", "other children"),
      usage,
    });
  }

  return (
    <div className="flex flex-col gap-4 p-2">
      <UsageTotals usage={session.treeUsage} />
      {children.length > 0 && <UsageShares heading="Agent" shares={shares} />}
    </div>
  );
}

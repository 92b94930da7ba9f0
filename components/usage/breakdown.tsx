import Link from "next/link";
import type { ReactNode } from "react";
import { sessionHref } from "@/lib/client/addresses";
import { useLive } from "@/lib/client/use-live";
import { countOf } from "@/lib/domain/text";
import { addUsage, byCost, NO_USAGE } from "@/lib/domain/usage";
import { Shares, Totals, type Share } from "./totals";

const MAX_NAMED_CHILDREN = 30;

export function Breakdown(): ReactNode {
  const session = useLive((state) => state.session);
  const cards = useLive((state) => state.family.cards);
  const children = [...cards.values()]
    .filter(({ id, usage }) => id !== session.id && usage.calls > 0)
    .toSorted((a, b) => byCost(a.usage, b.usage));
  const rest = children.slice(MAX_NAMED_CHILDREN);

  const shares: Share[] = [{ key: session.id, name: "This agent", usage: session.usage }];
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
      name: countOf(rest.length, "other child", "other children"),
      usage,
    });
  }

  return (
    <div className="flex flex-col gap-4 p-2">
      <Totals usage={session.treeUsage} />
      {children.length > 0 && <Shares heading="Agent" shares={shares} />}
    </div>
  );
}

import { Network } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { ChildCard } from "@/components/children/child-card";
import { Button } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { useLive } from "@/lib/client/live/use-live";
import type { Card } from "@/lib/domain/session";
import { pluralize } from "@/lib/util/text";

const FIRST_SHOWN = 3;
const MORE_SHOWN = 30;

const FILTERS = {
  All: () => true,
  "At work": ({ status }: Card) => status === "running" || status === "waiting",
  Failed: ({ status }: Card) => status === "failed",
  "Results refused": ({ rejectedResults }: Card) => rejectedResults > 0,
};
type Filter = keyof typeof FILTERS;

const MemoizedChildCard = memo(ChildCard);

/** There can be thousands, so they come a few at a time, and those that need a look can be picked. */
export function WorkflowChildren({ callId }: { callId: string }): ReactNode {
  const cards = useLive((state) => state.subtree.cards);
  const [filter, setFilter] = useState<Filter>("All");
  const [shown, setShown] = useState(FIRST_SHOWN);
  const children = [...cards.values()].filter((card) => card.callId === callId);
  if (children.length === 0) return null;
  const matching = children.filter(FILTERS[filter]);
  const hidden = matching.length - shown;
  const offered = (Object.keys(FILTERS) as Filter[]).filter(
    (name) => name === filter || children.some(FILTERS[name]),
  );

  return (
    <Disclosure
      startsOpen
      icon={<Network />}
      summary={pluralize(children.length, "child", "children")}
    >
      {children.length > FIRST_SHOWN && offered.length > 1 && (
        <div className="flex flex-wrap gap-1">
          {offered.map((name) => (
            <Button
              key={name}
              variant="ghost"
              size="small"
              aria-pressed={name === filter}
              className="tabular-nums aria-pressed:bg-wash aria-pressed:text-ink"
              onClick={() => setFilter(name)}
            >
              {name} {children.filter(FILTERS[name]).length}
            </Button>
          ))}
        </div>
      )}
      {matching.slice(0, shown).map(({ id }) => (
        <MemoizedChildCard key={id} id={id} />
      ))}
      {hidden > 0 && (
        <Button size="small" className="self-start" onClick={() => setShown(shown + MORE_SHOWN)}>
          Show {Math.min(hidden, MORE_SHOWN)} more
        </Button>
      )}
    </Disclosure>
  );
}

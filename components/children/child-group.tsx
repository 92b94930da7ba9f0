import { ChevronDown, ListTree } from "lucide-react";
import { memo, type ReactNode, use, useState } from "react";
import { NearViewport } from "@/components/chat/near-viewport";
import { LandedCallContext, Landing } from "@/components/steps/landing";
import { Button } from "@/components/ui/button";
import {
  MAX_UNFOLDED_CARDS,
  visibleCards,
  describeHiddenCards,
} from "@/lib/client/chat/child-group";
import { navigateInspector } from "@/lib/client/inspector/location";
import { tallyOf } from "@/lib/client/live/subtree";
import { useLive } from "@/lib/client/live/use-live";
import { pluralize } from "@/lib/util/text";
import { DelegatedCard } from "./delegated-card";
import { StatusCounts, TallyBar } from "./tally";

/** Up to this many, every card of an open group is in the page, where find-in-page reaches it. */
const MAX_DRAWN_CARDS = 120;
const EAGER_CARDS = 12;

/** Keyed by first child. Kept outside React because rows far from the view are unmounted. */
const openGroups = new Set<string>();

interface Props {
  ids: readonly string[];
  /** The message whose calls started them, if one's did. */
  seq?: number | null;
}

/** Children that were delegated together. */
export function ChildGroup({ ids, seq }: Props): ReactNode {
  const all = useLive((state) => state.subtree.cards);
  const waiting = useLive((state) => state.subtree.waitingDescendants);
  const [isOpen, setOpen] = useState(openGroups.has(ids[0]!));
  const cards = ids.flatMap((id) => all.get(id) ?? []);
  const tally = tallyOf(cards);
  const isLarge = cards.length > MAX_UNFOLDED_CARDS;
  const isFolded = isLarge && !isOpen;
  // Under the pointer, cards keep their places whatever happens to their children.
  const [pinned, setPinned] = useState<string[] | null>(null);
  const usual = pinned
    ? [...new Set([...pinned, ...(isFolded ? [] : ids)])].flatMap((id) => all.get(id) ?? [])
    : visibleCards(cards, waiting, isFolded);
  const landedCallId = use(LandedCallContext);
  const landed = cards.find(({ callId }) => callId === landedCallId);
  const shown = landed && !usual.includes(landed) ? [landed, ...usual] : usual;
  const hidden = isOpen ? [] : cards.filter((card) => !shown.includes(card));
  const toggle = (): void => {
    openGroups[isOpen ? "delete" : "add"](ids[0]!);
    setOpen(!isOpen);
    setPinned(null);
  };

  return (
    <fieldset
      data-testid="child-group"
      aria-label="Delegated together"
      onPointerMove={() => pinned ?? setPinned(shown.map(({ id }) => id))}
      onPointerLeave={() => setPinned(null)}
      className="min-w-0 rounded-2xl border bg-panel px-1.5 py-0.5"
    >
      <div className="@container flex flex-col gap-2 px-2 py-2">
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-xs text-soft tabular-nums">
          <span className="text-sm font-semibold text-ink">
            {pluralize(cards.length, "child", "children")}
          </span>
          <StatusCounts tally={tally} />
        </div>
        <TallyBar tally={tally} />
        {isLarge && (
          <div className="-mx-2 -mb-1 flex justify-between">
            <Button
              variant="ghost"
              size="small"
              aria-expanded={isOpen}
              className="group"
              onClick={toggle}
            >
              <ChevronDown className="transition-transform group-aria-expanded:rotate-180" />
              Show all {cards.length}
            </Button>
            <Button
              variant="ghost"
              size="small"
              onClick={() => navigateInspector({ inspect: "tree" })}
            >
              <ListTree />
              Open the tree
            </Button>
          </div>
        )}
      </div>
      {shown.map(({ id }, at) => (
        <Member
          key={id}
          id={id}
          seq={seq}
          isLanding={id === landed?.id}
          windowed={shown.length > MAX_DRAWN_CARDS && id !== landed?.id}
          eager={at < EAGER_CARDS}
        />
      ))}
      {hidden.length > 0 && shown.length > 0 && (
        <p className="px-2 py-1.5 text-xs text-muted tabular-nums">
          {describeHiddenCards(hidden, waiting)}
        </p>
      )}
    </fieldset>
  );
}

interface MemberProps {
  id: string;
  seq: Props["seq"];
  isLanding: boolean;
  windowed: boolean;
  eager: boolean;
}

const Member = memo(function Member({ id, seq, isLanding, ...drawing }: MemberProps): ReactNode {
  return (
    <NearViewport {...drawing} estimatedHeight={96} className="py-0.75">
      <Landing isHere={isLanding}>
        <DelegatedCard id={id} seq={seq} />
      </Landing>
    </NearViewport>
  );
});

import { type ReactNode, useState } from "react";
import { Confirm } from "@/components/ui/popups";
import type { Mutation } from "@/lib/client/api/mutation";
import type { Card } from "@/lib/domain/session";
import { pluralize } from "@/lib/util/text";

const KINDS = [
  { kind: "first", noun: ["child waiting its turn", "children waiting their turn"] },
  { kind: "retry", noun: ["retry that a person asked for", "retries that a person asked for"] },
  { kind: "external", noun: ["external agent", "external agents"] },
] as const;
type Kind = (typeof KINDS)[number]["kind"];

function kindOf({ mode, openedBy }: Card): Kind {
  if (mode === "external") return "external";
  return openedBy ? "retry" : "first";
}

interface Props {
  /** Those that were queued when it opened, so that the choice does not change under the person. */
  cards: Card[];
  cancel: Mutation<Card[]>;
  onClose: () => void;
}

/** Asks which of the queued children to cancel. Of several kinds, it chooses only the first. */
export function CancelQueuedDialog({ cards, cancel, onClose }: Props): ReactNode {
  const offered = KINDS.map((one) => ({
    ...one,
    count: cards.filter((card) => kindOf(card) === one.kind).length,
  })).filter(({ count }) => count > 0);
  const [kinds, setKinds] = useState(offered.slice(0, 1).map(({ kind }) => kind));
  const chosen = cards.filter((card) => kinds.includes(kindOf(card)));
  const exception = offered.some(({ kind }) => kind === "external")
    ? ", except for external agents"
    : "";

  return (
    <Confirm
      title="Cancel queued children?"
      text={`Their parents are told. You can undo this by retrying them${exception}.`}
      verb={`Cancel ${pluralize(chosen.length, "child", "children")}`}
      refusal="Keep them"
      isReady={chosen.length > 0}
      action={{ ...cancel, mutateAsync: () => cancel.mutateAsync(chosen) }}
      onClose={onClose}
    >
      <fieldset aria-label="Which to cancel" className="-mx-2 mt-3">
        {offered.map(({ kind, noun: [one, many], count }) => (
          <label
            key={kind}
            className="flex cursor-pointer items-center gap-2.5 rounded-lg px-2 py-1.5 font-medium hover:bg-wash"
          >
            <input
              type="checkbox"
              checked={kinds.includes(kind)}
              onChange={({ target }) =>
                setKinds(target.checked ? [...kinds, kind] : kinds.filter((k) => k !== kind))
              }
              className="size-4"
            />
            {pluralize(count, one, many)}
          </label>
        ))}
      </fieldset>
    </Confirm>
  );
}

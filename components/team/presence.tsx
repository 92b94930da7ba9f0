import type { ReactNode } from "react";
import { useShell } from "@/components/shell/shell-context";
import { Avatar } from "@/components/ui/avatar";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";
import { useExternalStore } from "@/lib/client/state/use-external-store";
import { formatList } from "@/lib/client/text/format";
import type { NamedPerson } from "@/lib/domain/mentions";
import { useLabelOf } from "./use-label-of";

const MAX_FACES = 3;
const MAX_TYPISTS_NAMED = 2;

/** A page that is not live does not know who is there. */
function useOthers(who: "present" | "typing"): NamedPerson[] {
  const { principal } = useShell();
  const people = useExternalStore(useLiveSession().presence, (presence) => presence[who]);
  const isLive = useLive((state) => state.connection === "live");
  const labelOf = useLabelOf();
  const others = isLive ? people.filter(({ id }) => id !== principal.id) : [];
  return others.map((person) => ({ ...person, name: labelOf(person) }));
}

function namesOf(people: NamedPerson[]): string {
  return formatList(people.map(({ name }) => name));
}

export function PresenceAvatars(): ReactNode {
  const others = useOthers("present");
  if (others.length === 0) return null;
  const label = `Here now: ${namesOf(others)}`;
  return (
    <span title={label} className="flex items-center">
      <span className="sr-only">{label}</span>
      {others.slice(0, MAX_FACES).map(({ id, name }) => (
        <span key={id} className="-ms-1 rounded-full bg-canvas ring-2 ring-canvas">
          <Avatar name={name} />
        </span>
      ))}
      {others.length > MAX_FACES && (
        <span aria-hidden className="ms-1">
          +{others.length - MAX_FACES}
        </span>
      )}
    </span>
  );
}

/** Sits in the gap above the composer, so that nothing moves when someone starts typing. */
export function TypingIndicator(): ReactNode {
  const typists = useOthers("typing");
  if (typists.length === 0) return null;
  const who = typists.length > MAX_TYPISTS_NAMED ? "Several people" : namesOf(typists);
  return (
    <p className="absolute inset-x-8 bottom-full truncate text-xs text-muted md:inset-x-10">
      {who} {typists.length === 1 ? "is" : "are"} typing…
    </p>
  );
}

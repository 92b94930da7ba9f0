import { type ReactNode, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { Avatar } from "@/components/ui/avatar";
import { ErrorMessage } from "@/components/ui/callout";
import { type Choice, RadioGroup } from "@/components/ui/radio-group";
import { Skeleton } from "@/components/ui/skeleton";
import type { ChatAccessSettings } from "@/lib/client/api/branches";
import { useChangeChat } from "@/lib/client/api/chats";
import { usePeople } from "@/lib/client/api/team";
import type { Session, Visibility } from "@/lib/domain/session";
import { BranchAccessWarning } from "./branch-access-warning";
import { TeammateName } from "./teammate-name";

const AUDIENCES: Choice<Visibility>[] = [
  { value: "private", name: "Only people you choose", meaning: "Not even admins, unless chosen." },
  { value: "team", name: "The whole team", meaning: "Members can write, and viewers can read." },
];

export function AccessForm({ chat }: { chat: Session }): ReactNode {
  const change = useChangeChat(chat.id);
  // Each tick builds on the one before, though the server may not have answered it yet.
  const [asked, setAsked] = useState<ChatAccessSettings | null>(null);
  const stored = [chat.visibility, ...chat.memberIds].join();
  const [seen, setSeen] = useState(stored);
  if (seen !== stored) {
    setSeen(stored);
    if (!change.isPending) setAsked(null);
  }
  const { visibility, memberIds } = asked ?? chat;
  const ask = (changes: Partial<ChatAccessSettings>): void => {
    const expected = { visibility, memberIds };
    setAsked({ ...expected, ...changes });
    change.mutate({ ...changes, expected }, { onSuccess: setAsked, onError: () => setAsked(null) });
  };
  return (
    <>
      <RadioGroup
        legend="Who can see this chat, with all its history and children"
        savesAtOnce
        choices={AUDIENCES}
        chosen={visibility}
        onChoose={(chosen) => ask({ visibility: chosen })}
      />
      {visibility === "private" && (
        <Members memberIds={memberIds} onChange={(ids) => ask({ memberIds: ids })} />
      )}
      <BranchAccessWarning chatId={chat.id} access={{ visibility, memberIds }} />
      <ErrorMessage error={change.error} className="px-2 pb-1" />
    </>
  );
}

function Members({
  memberIds,
  onChange,
}: {
  memberIds: string[];
  onChange: (ids: string[]) => void;
}): ReactNode {
  const { principal } = useShell();
  const { data: team, error } = usePeople();
  if (!team && error) return <ErrorMessage error={error} className="px-2 pb-1" />;
  if (!team) return <Skeleton label="Loading people" bars={["mx-2 h-5 w-40", "mx-2 h-5 w-32"]} />;
  const others = team.filter(({ id }) => id !== principal.id);
  return (
    <fieldset className="min-w-0">
      <legend className="px-2 py-1 text-xs font-medium text-muted">People</legend>
      {others.length === 0 && (
        <p className="px-2 pb-1 text-muted">Nobody else has joined. An admin can invite people.</p>
      )}
      <div className="max-h-64 overflow-y-auto">
        {others.map((person) => (
          <label
            key={person.id}
            className="flex cursor-pointer items-center gap-2.5 rounded-lg px-2 py-1 hover:bg-wash touch:min-h-11"
          >
            <input
              type="checkbox"
              checked={memberIds.includes(person.id)}
              onChange={({ target }) =>
                onChange(
                  target.checked
                    ? [...memberIds, person.id]
                    : memberIds.filter((id) => id !== person.id),
                )
              }
              className="size-3.5 shrink-0"
            />
            <Avatar name={person.name} />
            <TeammateName person={person} />
            {person.role === "viewer" && <span className="text-xs text-muted">can only read</span>}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

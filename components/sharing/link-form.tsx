import { Link2 } from "lucide-react";
import { type ReactNode, type SyntheticEvent, useState } from "react";
import { FilePicker } from "@/components/files/file-picker";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import type { Choice } from "@/components/ui/radio-group";
import { SegmentedControl } from "@/components/ui/segmented-control";
import { request } from "@/lib/client/api/http";
import { useChange } from "@/lib/client/api/resource";
import type { FileSnapshot } from "@/lib/domain/files";
import type { LinkContentTerms } from "@/lib/domain/share-paths";
import type { Audience, NewShare, ShareDetail } from "@/lib/domain/shares";
import { CommentsTick } from "./comments-tick";

const HOUR_MS = 60 * 60 * 1000;

const DETAILS: Choice<ShareDetail>[] = [
  {
    value: "conversation",
    name: "Conversation",
    meaning: "Messages, tool names, children and results.",
  },
  {
    value: "full",
    name: "Full detail",
    meaning: "Also tool input and output, reasoning and attachments.",
  },
];
const CHILDREN: Choice<"transcripts" | "cards">[] = [
  { value: "transcripts", name: "Transcripts", meaning: "Each child opens, at the same detail." },
  { value: "cards", name: "Cards only", meaning: "Only each child's name, status and result." },
];
const UPDATES: Choice<"live" | "frozen">[] = [
  { value: "live", name: "Live", meaning: "Also shows all that happens later." },
  { value: "frozen", name: "Frozen", meaning: "Shows this moment and nothing later." },
];
const LIFETIME_HOURS = {
  Never: null,
  "1 hour": 1,
  "1 day": 24,
  "7 days": 7 * 24,
  "30 days": 30 * 24,
};
type Lifetime = keyof typeof LIFETIME_HOURS;
const LIFETIMES = Object.keys(LIFETIME_HOURS).map((name) => ({ value: name as Lifetime, name }));

function audiences(allowsPublic: boolean): Choice<Audience>[] {
  const forTeam = allowsPublic
    ? "Teammates with the link, once signed in."
    : "An admin has turned public links off.";
  return [
    { value: "team", name: "Team", meaning: forTeam },
    {
      value: "public",
      name: "Anyone",
      meaning: "Anyone with the link, with no account.",
      disabled: !allowsPublic,
    },
  ];
}

interface Props {
  sessionId: string;
  allowsPublic: boolean;
  shownFiles: FileSnapshot[];
  shown: LinkContentTerms;
  onShown: (shown: LinkContentTerms) => void;
  onCreated: (id: string) => void;
}

export function LinkForm({
  sessionId,
  allowsPublic,
  shownFiles,
  shown,
  onShown,
  onCreated,
}: Props): ReactNode {
  const [wanted, setWanted] = useState<Audience>("team");
  const [updates, setUpdates] = useState<"live" | "frozen">("live");
  const [lifetime, setLifetime] = useState<Lifetime>("Never");
  const create = useChange((body: NewShare) =>
    request("POST /sessions/{id}/shares", { params: { id: sessionId }, body }),
  );
  const audience = allowsPublic ? wanted : "team";

  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    const hours = LIFETIME_HOURS[lifetime];
    const expiresAt = hours === null ? null : Date.now() + hours * HOUR_MS;
    create.mutate(
      { ...shown, audience, live: updates === "live", expiresAt },
      { onSuccess: ({ id }) => onCreated(id) },
    );
  };
  return (
    <form onSubmit={submit} className="flex flex-col gap-3">
      <SegmentedControl
        legend="For"
        choices={audiences(allowsPublic)}
        chosen={audience}
        onChoose={setWanted}
      />
      <SegmentedControl
        legend="Shows"
        choices={DETAILS}
        chosen={shown.detail}
        onChoose={(detail) => onShown({ ...shown, detail })}
      />
      <SegmentedControl
        legend="Children"
        choices={CHILDREN}
        chosen={shown.childTranscripts ? "transcripts" : "cards"}
        onChoose={(value) => onShown({ ...shown, childTranscripts: value === "transcripts" })}
      />
      <SegmentedControl legend="Updates" choices={UPDATES} chosen={updates} onChoose={setUpdates} />
      <SegmentedControl
        legend="Expires"
        choices={LIFETIMES}
        chosen={lifetime}
        onChoose={setLifetime}
      />
      <CommentsTick
        isTicked={shown.comments}
        onChange={(comments) => onShown({ ...shown, comments })}
      />
      <FilePicker
        sessionId={sessionId}
        shown={shownFiles}
        isLive={updates === "live"}
        ticked={shown.files}
        onChange={(files) => onShown({ ...shown, files })}
      />
      <Button type="submit" variant="primary" className="mt-1" disabled={create.isPending}>
        <Link2 />
        Create link
      </Button>
      <ErrorMessage error={create.error} />
    </form>
  );
}

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useIsOwner } from "@/components/shell/shell-context";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { type Choice, RadioGroup } from "@/components/ui/radio-group";
import { request } from "@/lib/client/api/http";
import { type ApprovalMode, isLooser, type StandingAnswer } from "@/lib/domain/asks";
import type { ApprovalChanges } from "@/lib/domain/requests";
import type { Session } from "@/lib/domain/session";

const MODES: Choice<ApprovalMode>[] = [
  { value: "read-only", name: "Read-only", meaning: "No agent can change anything." },
  {
    value: "ask",
    name: "Ask",
    meaning: "A person approves the real shell, MCP tools and new web hosts.",
  },
  { value: "automatic", name: "Automatic", meaning: "Nothing waits for approval." },
];

interface ModeProps {
  chosen: ApprovalMode;
  /** Looser modes than this cannot be chosen. */
  loosest?: ApprovalMode;
  savesAtOnce?: boolean;
  onChoose: (mode: ApprovalMode) => void;
}

export function ApprovalModes({
  chosen,
  loosest = "automatic",
  savesAtOnce,
  onChoose,
}: ModeProps): ReactNode {
  const choices = MODES.map((mode) =>
    isLooser(mode.value, loosest)
      ? { ...mode, disabled: true, meaning: "Only the chat's owner can choose this." }
      : mode,
  );
  return (
    <RadioGroup
      legend="What the agent and its children may do"
      savesAtOnce={savesAtOnce}
      choices={choices}
      chosen={chosen}
      onChoose={onChoose}
    />
  );
}

/** Shows a choice at once, and takes it back if the server refuses. */
export function ApprovalSettings({ chat }: { chat: Session }): ReactNode {
  const change = useMutation({
    mutationFn: (body: ApprovalChanges) =>
      request("PATCH /sessions/{id}/approvals", { params: { id: chat.id }, body }),
  });
  const owns = useIsOwner(chat);
  const [asked, setAsked] = useState<{ mode: ApprovalMode; of: Session } | null>(null);
  return (
    <>
      <ApprovalModes
        chosen={asked?.of === chat && !change.isError ? asked.mode : chat.approvals}
        savesAtOnce
        loosest={owns ? undefined : chat.approvals}
        onChoose={(mode) => {
          setAsked({ mode, of: chat });
          change.mutate({ mode });
        }}
      />
      {chat.standingAnswers.length > 0 && (
        <section aria-label="Standing answers">
          <h2 className="px-2 py-1 text-xs font-medium text-muted">Standing answers</h2>
          <ul>
            {chat.standingAnswers.map((standing) => (
              <StandingAnswerRow
                key={standing.key}
                standing={standing}
                onForget={() => change.mutate({ forget: standing.key })}
              />
            ))}
          </ul>
        </section>
      )}
      <ErrorMessage error={change.error} className="px-2" />
    </>
  );
}

function StandingAnswerRow({
  standing: { label, answer },
  onForget,
}: {
  standing: StandingAnswer;
  onForget: () => void;
}): ReactNode {
  const accepted = answer.text ? "Answered" : "Allowed";
  return (
    <li className="flex items-start gap-2 py-1 ps-2">
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p className="font-medium">{label}</p>
        <p className="line-clamp-2 text-xs text-muted">
          {answer.allow ? accepted : "Refused"} by {answer.by.name}
          {answer.text && `: ${answer.text}`}
        </p>
      </div>
      <Button variant="ghost" size="small" aria-label={`Forget ${label}`} onClick={onForget}>
        Forget
      </Button>
    </li>
  );
}

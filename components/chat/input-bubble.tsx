import { Bot, ClipboardList, Clock } from "lucide-react";
import { type ReactNode, useState } from "react";
import { SentAttachments } from "@/components/attachments";
import { useIsOwner, useShell } from "@/components/shell/shell-context";
import { ActionButton } from "@/components/ui/action-button";
import { ErrorMessage } from "@/components/ui/callout";
import { onDemand } from "@/components/ui/on-demand";
import { Prose } from "@/components/ui/prose";
import { withdrawMessage } from "@/lib/client/api/session-actions";
import { textOfMessage } from "@/lib/client/chat/transcript-rows";
import { hasEnded } from "@/lib/client/live/subtree";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";
import type { Message } from "@/lib/domain/message";
import { isShared } from "@/lib/domain/session";
import { INPUT_MODE_LABELS } from "./input-mode";

// These ask who is in the team, which a shared page never does.
const AuthorLabel = onDemand(
  async () => (await import("@/components/team/author-label")).AuthorLabel,
  { fallback: ({ author }) => author.name },
);
const TextWithMentions = onDemand(
  async () => (await import("@/components/team/text-with-mentions")).TextWithMentions,
  { fallback: ({ text }) => text },
);

/** Something said in this session by a person, or to its agent by another agent. */
export function InputBubble({ message }: { message: Message }): ReactNode {
  const { task, adopted } = message.notes;
  const isChat = message.author.kind === "person" && !task && !adopted;
  const side = useIsOwn(message) ? "items-end ps-8" : "items-start pe-8";
  return (
    <div className={`flex flex-col gap-1 ${isChat ? side : ""}`}>
      {isChat ? <PersonMessage message={message} /> : <AgentMessage message={message} />}
      {awaitsAgent(message) && <PendingNote message={message} />}
    </div>
  );
}

/** A message between people is not shown as pending, even while it waits in the inbox. */
function awaitsAgent({ pending, notes }: Message): boolean {
  return pending && !notes.talk;
}

function useIsOwn({ author }: Message): boolean {
  const { principal } = useShell();
  return author.kind === "person" && author.id === principal.id;
}

function nameOf({ author }: Message): string {
  return author.kind === "system" ? "Skein" : author.name;
}

function PersonMessage({ message }: { message: Message }): ReactNode {
  const isOwn = useIsOwn(message);
  const hasCompany = useLive((state) => isShared(state.session));
  const { visit } = useLiveSession();
  const sessionId = useLive((state) => state.session.id);
  const text = textOfMessage(message);
  const { attachments } = message.notes;
  return (
    <>
      {(!isOwn || hasCompany) && (
        <p className="max-w-full truncate px-1 text-xs font-medium text-muted">
          {visit || message.author.kind !== "person" ? (
            nameOf(message)
          ) : (
            <AuthorLabel author={message.author} />
          )}
        </p>
      )}
      {attachments && (
        <SentAttachments
          attachments={attachments}
          of={{ sessionId, share: visit?.token }}
          isOwn={isOwn}
        />
      )}
      {!text && !attachments && (
        <p className="px-1 text-muted">This link does not show attachments.</p>
      )}
      {text && (
        <article
          data-testid="message"
          aria-label={isOwn ? "You" : nameOf(message)}
          dir="auto"
          className={`max-w-full rounded-2xl group-has-data-editing/row:hidden border px-4 py-2 text-base whitespace-pre-wrap transition-colors wrap-anywhere ${awaitsAgent(message) ? "border-dashed border-edge text-soft" : "border-transparent bg-wash"}`}
        >
          {!visit && text.includes("@") ? <TextWithMentions text={text} /> : text}
        </article>
      )}
    </>
  );
}

function AgentMessage({ message }: { message: Message }): ReactNode {
  const { task, adopted } = message.notes;
  const Icon = task || adopted ? ClipboardList : Bot;
  const from = adopted ? "Adopted by" : task ? "Task from" : "From";
  return (
    <article
      data-testid="message"
      className={`rounded-xl border px-4 py-3 ${message.pending ? "border-dashed border-edge" : "bg-panel"}`}
    >
      <p className="mb-1.5 flex items-center gap-1.5 text-xs font-medium text-muted">
        <Icon className="size-3.5" />
        <span className="truncate">
          {from} {nameOf(message)}
        </span>
      </p>
      <Prose text={textOfMessage(message)} className="text-base" />
    </article>
  );
}

function PendingNote({ message }: { message: Message }): ReactNode {
  const { canWrite } = useShell();
  const isOwn = useIsOwn(message);
  const ownsChat = useIsOwner({ ownerId: useLive((state) => state.session.ownerId) });
  const hasWorkflow = useLive((state) =>
    [...state.workflows.values()].some(({ status, rows }) => status === "running" && !rows),
  );
  const status = useLive((state) => state.session.status);
  const { mode = "steer" } = message;
  const wait =
    hasWorkflow && mode === "steer"
      ? "waiting for the workflow to end"
      : INPUT_MODE_LABELS[mode].pending;
  const sessionId = useLive((state) => state.session.id);
  const [error, setError] = useState<Error | null>(null);
  return (
    <>
      <div className="flex min-h-7 animate-late items-center gap-1.5 text-xs text-muted">
        <Clock className="size-3.5" />
        {hasEnded(status)
          ? "Not read · this child ended first"
          : `Pending · ${status === "paused" ? "read once the agent goes on" : wait}`}
        {canWrite &&
          (isOwn || ownsChat) &&
          message.author.kind === "person" &&
          !message.notes.task && (
            <ActionButton
              variant="ghost"
              size="small"
              action={() => withdrawMessage(sessionId, message.id)}
              onError={setError}
            >
              Remove
            </ActionButton>
          )}
      </div>
      <ErrorMessage error={error} />
    </>
  );
}

import { useMutation } from "@tanstack/react-query";
import { Eye, Square } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { ApprovalSettings } from "@/components/asks/approval-settings";
import { Asks } from "@/components/asks/asks";
import { ChildrenBar } from "@/components/children/children-bar";
import { RecipeBar } from "@/components/recipes";
import { useShell } from "@/components/shell/shell-context";
import { TypingIndicator } from "@/components/team/presence";
import { Callout, ErrorMessage } from "@/components/ui/callout";
import { SteadyButton } from "@/components/ui/steady-button";
import { useChangeChat } from "@/lib/client/api/chats";
import { useTypingSignal, stopSession } from "@/lib/client/api/session-actions";
import { hasEnded } from "@/lib/client/live/subtree";
import { useLive } from "@/lib/client/live/use-live";
import { outbox } from "@/lib/client/outbox/outbox";
import { useUnsent } from "@/lib/client/outbox/use-unsent";
import type { InputMode } from "@/lib/domain/message";
import type { ChatChanges } from "@/lib/domain/requests";
import { isShared, type Session } from "@/lib/domain/session";
import { ChatSettings } from "./chat-settings";
import { Composer } from "./composer";
import { InputModePicker } from "./input-mode";
import { PauseBanner } from "./pause-banner";
import { ReplyAnnouncer } from "./reply-announcer";

/** Everything below the transcript: what needs attention, and the composer. */
export function ComposerDock({ onSend }: { onSend: () => void }): ReactNode {
  const { canWrite } = useShell();
  const session = useLive((state) => state.session);
  const isLoaded = useLive((state) => state.loaded);
  return (
    <div className="column relative flex shrink-0 flex-col gap-2 pb-3 md:pb-4">
      <output className="sr-only">
        {session.status === "running" ? "The agent is at work." : "The agent is at rest."}
      </output>
      {isLoaded && <ReplyAnnouncer />}
      <TypingIndicator />
      <PauseBanner session={session} />
      <Asks />
      <ChildrenBar />
      {session.recipe !== undefined && <RecipeBar session={session} />}
      {canWrite ? (
        <SessionComposer session={session} onSend={onSend} />
      ) : (
        <Callout tone="plain" icon={Eye}>
          As a viewer, you can only read.
        </Callout>
      )}
    </div>
  );
}

function SessionComposer({ session, onSend }: { session: Session; onSend: () => void }): ReactNode {
  const { id, status, parentId } = session;
  const isChat = parentId === null;
  const [mode, setMode] = useState<InputMode>("steer");
  const stop = useMutation({ mutationFn: () => stopSession(id, "turn") });
  const canStop = isChat ? status === "running" || status === "waiting" : !hasEnded(status);
  useRemoveOnceStored(id);
  const signalTyping = useTypingSignal(id);
  const chatPrompt =
    session.answers === "always" ? "Write to the agent" : "Write to everyone, or ask @agent";
  const childPrompt = hasEnded(status)
    ? "Continue this child with a new request"
    : "Steer this child";

  return (
    <>
      {canStop && <ErrorMessage error={stop.error} className="px-3" />}
      <Composer
        key={id}
        session={session}
        placeholder={isChat ? chatPrompt : childPrompt}
        audience={session}
        onType={isShared(session) ? signalTyping : undefined}
        onSend={(message) => {
          onSend();
          outbox.add({ ...message, sessionId: id, mode, callsRecipes: true });
        }}
        options={
          isChat ? (
            <>
              <StoredSettings chat={session} />
              <InputModePicker mode={mode} onChoose={setMode} />
            </>
          ) : (
            <p className="truncate px-2 text-xs text-muted">
              {hasEnded(status) ? "It keeps all that it knows." : "It reads this at its next step."}
            </p>
          )
        }
        actions={
          canStop && (
            <SteadyButton disabled={stop.isPending} onClick={() => stop.mutate()}>
              <Square className="size-3 fill-current" />
              Stop
            </SteadyButton>
          )
        }
      />
    </>
  );
}

/** The stream can bring a message whose own request hangs, or has lost its answer. */
function useRemoveOnceStored(sessionId: string): void {
  const id = useUnsent(sessionId)[0]?.id;
  const isStored = useLive(
    ({ pending, messages }) =>
      id !== undefined && [pending, messages].some((list) => list.some((one) => one.id === id)),
  );
  useEffect(() => {
    if (id !== undefined && isStored) outbox.remove(id);
  }, [id, isStored]);
}

/** Shows a choice at once, and takes it back if the server refuses. */
function StoredSettings({ chat }: { chat: Session }): ReactNode {
  const change = useChangeChat(chat.id);
  const [asked, setAsked] = useState<{ changes: ChatChanges; of: Session } | null>(null);
  const settings = asked?.of === chat && !change.isError ? { ...chat, ...asked.changes } : chat;
  const onChange = (changes: ChatChanges): void => {
    setAsked({ changes, of: chat });
    change.mutate(changes);
  };
  return (
    <ChatSettings settings={settings} error={change.error} savesAtOnce onChange={onChange}>
      <ApprovalSettings chat={chat} />
    </ChatSettings>
  );
}

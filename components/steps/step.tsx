import { type ComponentProps, createContext, type ReactNode, useState } from "react";
import { useDraftKey } from "@/components/chat/use-saved-text";
import { useShell } from "@/components/shell/shell-context";
import { onDemand } from "@/components/ui/on-demand";
import { useHydrated } from "@/components/ui/use-hydrated";
import { readDraft } from "@/lib/client/browser/drafts";
import { stepKey } from "@/lib/client/live/threads";
import { useLive, useThreads } from "@/lib/client/live/use-live";
import type { ThreadSubject } from "@/lib/domain/comments";
import type { StepAddress } from "@/lib/domain/step-address";

const StepThread = onDemand(async () => {
  const { ThreadCard } = await import("@/components/comments/thread-card");
  return ({ isShown, ...props }: ComponentProps<typeof ThreadCard> & { isShown: boolean }) =>
    isShown && <ThreadCard {...props} />;
});

export interface NamedStep extends StepAddress {
  kind: ThreadSubject["kind"];
}

/** Null for what has no place in the conversation yet. */
export function stepAt(
  kind: NamedStep["kind"],
  seq?: number | null,
  callId?: string,
): NamedStep | null {
  return seq ? { kind, seq, callId } : null;
}

interface StepContextValue {
  sessionId: string;
  step: NamedStep;
  /** Loads the field ahead of `beginComment`, so that it is there for the first key. */
  prepareComment: () => void;
  /** Shows the field for a comment. `opener` gets the focus back afterwards. */
  beginComment: (opener: HTMLElement) => void;
}

export const StepContext = createContext<StepContextValue | null>(null);

interface Props {
  /** Null for what has no address, such as a message that is still pending. */
  step: NamedStep | null;
  /** By default, the session whose transcript this is in. */
  sessionId?: string;
  children: ReactNode;
}

/** Something that people can link to and comment on, with its thread beneath it. */
export function Step({ step, sessionId: given, children }: Props): ReactNode {
  const { canWrite } = useShell();
  const sessionId = useLive((state) => given ?? state.session.id);
  const key = step && stepKey(sessionId, step);
  const thread = useThreads(({ byStep }) => (key === null ? undefined : byStep.get(key)));
  const [{ opener }, setWriting] = useState<{ opener?: HTMLElement }>({});
  const draftKey = useDraftKey(key ?? undefined);
  const [isPrepared, setPrepared] = useState(false);
  // What was typed comes back with its step, after a reload or a long scroll.
  const hasDraft = useHydrated() && canWrite && key !== null && readDraft(draftKey) !== "";
  const isShown = Boolean(thread ?? opener) || hasDraft;
  const prepareComment = (): void => setPrepared(true);
  const beginComment = (button: HTMLElement): void => setWriting({ opener: button });
  const endComment = (): void => {
    opener?.focus();
    setWriting({});
  };
  return (
    <StepContext value={step && { sessionId, step, prepareComment, beginComment }}>
      {children}
      {step && (isShown || isPrepared) && (
        <StepThread
          sessionId={sessionId}
          step={step}
          thread={thread}
          isWanted={opener !== undefined}
          isShown={isShown}
          onDone={endComment}
          className="my-2.5"
        />
      )}
    </StepContext>
  );
}

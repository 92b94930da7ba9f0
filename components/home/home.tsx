"use client";

import { useMutation } from "@tanstack/react-query";
import { CircleAlert, Eye, Play, Table2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { ApprovalModes } from "@/components/asks/approval-settings";
import { ChatSettings } from "@/components/chat/chat-settings";
import { Composer } from "@/components/chat/composer";
import { PageHeader } from "@/components/shell/page-header";
import { useShell } from "@/components/shell/shell-context";
import { Button, ButtonLink } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { EmptyState } from "@/components/ui/empty-state";
import { Skeleton } from "@/components/ui/skeleton";
import { useModels } from "@/lib/client/api/models";
import { newRunHref, sessionHref } from "@/lib/client/browser/hrefs";
import { outbox } from "@/lib/client/outbox/outbox";
import type { WrittenMessage } from "@/lib/client/outbox/unsent-message";
import type { NewChat as Settings } from "@/lib/domain/requests";
import { FirstRun } from "./first-run";
import { useTour } from "./use-tour";

const DEFAULTS = {
  effort: null,
  delegation: "background",
  answers: "always",
  approvals: "ask",
} as const;

export function Home(): ReactNode {
  return (
    <>
      <PageHeader />
      <div className="flex min-h-0 flex-1 overflow-y-auto">
        <div className="column my-auto pt-6 pb-24">
          <Start />
        </div>
      </div>
    </>
  );
}

function Start(): ReactNode {
  const { canWrite } = useShell();
  const { data: models, error, refetch } = useModels();
  if (!canWrite) {
    return (
      <EmptyState
        heading="h1"
        icon={Eye}
        title="Choose a chat"
        text="As a viewer, you can read the chats that are open to you."
      />
    );
  }
  if (models)
    return models.defaultModel === null ? (
      <FirstRun />
    ) : (
      <NewChat defaultModel={models.defaultModel} />
    );
  if (!error) return <Skeleton label="Loading" bars={["mx-auto mb-4 h-8 w-72", "h-24"]} />;
  return (
    <EmptyState heading="h1" icon={CircleAlert} title="Skein could not load" text={error.message}>
      <Button onClick={() => void refetch()}>Try again</Button>
    </EmptyState>
  );
}

function NewChat({ defaultModel }: { defaultModel: string }): ReactNode {
  const { principal } = useShell();
  const router = useRouter();
  const [settings, setSettings] = useState<Settings>({});
  const shown = { ...DEFAULTS, model: defaultModel, ...settings };
  const start = useMutation({ mutationFn: (answered: Promise<string | null>) => answered });
  const send = (message: WrittenMessage): void => {
    const id = outbox.add({ ...message, sessionId: null, newChat: settings, callsRecipes: true });
    // This is not called back once the person has gone to another page.
    start.mutate(outbox.whenAnswered(id), {
      onSuccess: (chatId) => chatId !== null && router.push(sessionHref(chatId)),
    });
  };
  const tour = useTour();
  return (
    <>
      <h1 className="text-center text-xl font-semibold">What should we work on?</h1>
      <p className="mt-2 mb-6 text-center text-base text-balance text-muted">
        The agent splits big jobs among child agents, and keeps talking while they work.
      </p>
      <Composer
        placeholder="Describe a job, or ask a question"
        audience={{ ownerId: principal.id, visibility: "private", memberIds: [] }}
        disabled={start.isPending || Boolean(start.data)}
        onSend={send}
        options={
          <ChatSettings
            settings={shown}
            onChange={(changes) => setSettings({ ...settings, ...changes })}
          >
            <ApprovalModes
              chosen={shown.approvals}
              onChoose={(mode) => setSettings({ ...settings, approvals: mode })}
            />
          </ChatSettings>
        }
      />
      <div className="mt-4 flex flex-col items-center gap-2">
        <div className="flex flex-wrap justify-center gap-x-2">
          <Button variant="ghost" size="small" disabled={tour.isStarting} onClick={tour.start}>
            <Play />
            Take the tour
          </Button>
          <ButtonLink variant="ghost" size="small" href={newRunHref()}>
            <Table2 />
            Run a task over a sheet
          </ButtonLink>
        </div>
        <ErrorMessage error={tour.error} />
      </div>
    </>
  );
}

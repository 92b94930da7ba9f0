"use client";

import { Eye } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Page } from "@/components/shell/page";
import { useShell } from "@/components/shell/shell-context";
import { ErrorMessage } from "@/components/ui/callout";
import { EmptyState } from "@/components/ui/empty-state";
import { Skeleton } from "@/components/ui/skeleton";
import { useFolder } from "@/lib/client/api/files";
import { useResource } from "@/lib/client/api/resource";
import { sessionHref } from "@/lib/client/browser/hrefs";
import { FormStep } from "./form-step";
import { RunForm } from "./run-form";
import { SheetChooser } from "./sheet-chooser";

interface Props {
  /** A chat, or one of its children. Without it, the sheet gets a new chat. */
  sessionId: string | undefined;
  path: string | undefined;
}

/** The page on which a person starts a run over rows. */
export function NewRun({ sessionId, path }: Props): ReactNode {
  const { canWrite } = useShell();
  return (
    <Page title="Run a task over a sheet">
      {canWrite ? (
        <>
          <p className="text-base text-muted">
            Each row gets an agent of its own, whose answer fills new columns beside yours. You try
            a few rows first, and see what the rest would cost.
          </p>
          {sessionId ? (
            <InSession sessionId={sessionId} path={path} />
          ) : (
            <FormStep number={1} title="Choose a sheet">
              <SheetChooser files={[]} />
            </FormStep>
          )}
        </>
      ) : (
        <EmptyState
          icon={Eye}
          title="Viewers start no runs"
          text="Ask an admin to make you a member."
        />
      )}
    </Page>
  );
}

function InSession({ sessionId, path }: Props & { sessionId: string }): ReactNode {
  const session = useResource("GET /sessions/{id}", { params: { id: sessionId } });
  const folder = useFolder({ sessionId }, "");
  if (!session.data || !folder.data) {
    const error = session.error ?? folder.error;
    return error ? <ErrorMessage error={error} /> : <Skeleton label="Loading" bars={["h-24"]} />;
  }
  const { rootId } = session.data;
  const files = folder.data.entries.map((entry) => entry.path);
  return (
    <>
      <FormStep number={1} title="Choose a sheet">
        <SheetChooser chatId={rootId} path={path} files={files} />
        <p className="text-xs text-muted">
          The sheet, the run and its output are kept in{" "}
          <Link href={sessionHref(rootId)} prefetch={false} className="text-accent underline">
            this chat
          </Link>
          .
        </p>
      </FormStep>
      {path && <RunForm key={`${rootId}/${path}`} chatId={rootId} path={path} files={files} />}
    </>
  );
}

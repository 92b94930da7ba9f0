"use client";

import { Code, Play, Trash2, Workflow } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Page } from "@/components/shell/page";
import { useShell } from "@/components/shell/shell-context";
import { Button, IconButton } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { Disclosure, VerbatimText } from "@/components/ui/disclosure";
import { EmptyState } from "@/components/ui/empty-state";
import { Form, type FieldReader } from "@/components/ui/form";
import { Confirm } from "@/components/ui/popups";
import { QueryList, ListRow } from "@/components/ui/query-list";
import { Section } from "@/components/ui/section";
import { useRemoveWorkflow, useRunWorkflow, useSavedWorkflows } from "@/lib/client/api/workflows";
import { sessionHref } from "@/lib/client/browser/hrefs";
import { formatTime } from "@/lib/client/text/format";
import type { SavedWorkflow } from "@/lib/domain/workflows";
import { ArgumentsField } from "./arguments-field";

export function SavedWorkflows(): ReactNode {
  const workflows = useSavedWorkflows();
  return (
    <Page title="Workflows">
      {workflows.data?.length === 0 ? (
        <EmptyState
          icon={Workflow}
          heading="h2"
          title="No saved workflows"
          text="Ask an agent to run a workflow for a job with many parts. Save it from its card, and anyone can run it again here."
        />
      ) : (
        <Section
          title="Saved by the team"
          text="Scripts that run many children. Each run gets a new chat."
        >
          <QueryList label="Saved workflows" query={workflows}>
            {(workflow) => <Saved key={workflow.id} {...workflow} />}
          </QueryList>
        </Section>
      )}
    </Page>
  );
}

function Saved(workflow: SavedWorkflow): ReactNode {
  const { id, name, script, creatorId, createdAt } = workflow;
  const { principal, canWrite, canManage } = useShell();
  const [isOpen, setOpen] = useState(false);
  const [removing, setRemoving] = useState(false);
  const remove = useRemoveWorkflow(id);
  const below = (
    <div>
      <Disclosure icon={<Code />} summary="Script">
        <VerbatimText caption="JavaScript" text={script} />
      </Disclosure>
      {isOpen && <RunForm {...workflow} />}
    </div>
  );
  return (
    <ListRow title={name} facts={`Saved ${formatTime(createdAt)}`} below={below}>
      {canWrite && (
        <Button aria-label={`Run ${name}`} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Play />
          Run
        </Button>
      )}
      {(canManage || (canWrite && creatorId === principal.id)) && (
        <IconButton icon={Trash2} label={`Delete ${name}`} onClick={() => setRemoving(true)} />
      )}
      {removing && (
        <Confirm
          title="Delete this workflow?"
          text={`“${name}” leaves the team's list. Chats that ran it keep their copy.`}
          verb="Delete"
          action={remove}
          onClose={() => setRemoving(false)}
        />
      )}
    </ListRow>
  );
}

function RunForm({ id, args }: SavedWorkflow): ReactNode {
  const router = useRouter();
  const run = useRunWorkflow(id);
  const submit = (field: FieldReader): void =>
    run.mutate(
      { args: field("args") },
      {
        onSuccess: ({ sessionId }) => router.push(sessionHref(sessionId)),
      },
    );
  return (
    <Form className="flex flex-col gap-3 py-1" onSubmit={submit}>
      <ArgumentsField args={args} />
      <ErrorMessage error={run.error} />
      <Button
        type="submit"
        variant="primary"
        className="self-end"
        disabled={run.isPending || run.isSuccess}
      >
        Run in a new chat
      </Button>
    </Form>
  );
}

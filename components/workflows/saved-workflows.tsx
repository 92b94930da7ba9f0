"use client";

import { useMutation } from "@tanstack/react-query";
import { Code, Play, Workflow } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { ResourceSection } from "@/components/resources/resource-section";
import { Page } from "@/components/shell/page";
import { useShell } from "@/components/shell/shell-context";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { Disclosure, VerbatimText } from "@/components/ui/disclosure";
import { EmptyState } from "@/components/ui/empty-state";
import { Form } from "@/components/ui/form";
import { ListRow } from "@/components/ui/query-list";
import { request } from "@/lib/client/api/http";
import { useResource } from "@/lib/client/api/resource";
import { sessionHref } from "@/lib/client/browser/hrefs";
import { formatTime } from "@/lib/client/text/format";
import type { SavedWorkflow } from "@/lib/domain/workflows";
import { ArgumentsField, parseArguments } from "./arguments-field";

export function SavedWorkflows(): ReactNode {
  const { data, error } = useResource("GET /workflows");
  const { principal, canWrite, canManage } = useShell();
  return (
    <Page title="Workflows">
      {data?.workflows.length === 0 ? (
        <EmptyState
          icon={Workflow}
          title="No saved workflows"
          text="Ask an agent to run a workflow for a job with many parts. Save it from its card, and anyone can run it again here."
        />
      ) : (
        <ResourceSection
          title="Saved by the team"
          text="Scripts that run many children. Each run gets a new chat."
          label="Saved workflows"
          items={data?.workflows}
          error={error}
          nameOf={({ name }) => name}
          row={(workflow, buttons) => (
            <Saved key={workflow.id} workflow={workflow} buttons={buttons} />
          )}
          canChange={({ creatorId }) => canManage || (canWrite && creatorId === principal.id)}
          removal={({ id, name }) => ({
            verb: "Delete",
            what: "this workflow",
            text: `“${name}” leaves the team's list. Chats that ran it keep their copy.`,
            send: () => request("DELETE /workflows/{id}", { params: { id } }),
          })}
        />
      )}
    </Page>
  );
}

function Saved({ workflow, buttons }: { workflow: SavedWorkflow; buttons: ReactNode }): ReactNode {
  const { name, script, createdAt } = workflow;
  const { canWrite } = useShell();
  const [isOpen, setOpen] = useState(false);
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
      {buttons}
    </ListRow>
  );
}

function RunForm({ id, args }: SavedWorkflow): ReactNode {
  const router = useRouter();
  const run = useMutation({
    mutationFn: async (text: string) =>
      request("POST /workflows/{id}/runs", {
        params: { id },
        body: { args: parseArguments(text) },
      }),
  });
  const start = (text: string): void =>
    run.mutate(text, { onSuccess: ({ sessionId }) => router.push(sessionHref(sessionId)) });
  return (
    <Form className="flex flex-col gap-3 py-1" onSubmit={(field) => start(field("args"))}>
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

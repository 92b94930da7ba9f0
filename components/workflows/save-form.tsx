import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout, ErrorMessage } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { type FieldReader, Form } from "@/components/ui/form";
import { request } from "@/lib/client/api/http";
import { useChange } from "@/lib/client/api/resource";
import { MAX_TITLE_CHARS } from "@/lib/domain/limits";
import type { WorkflowCall } from "@/lib/domain/workflow-requests";
import { ArgumentsField, parseArguments } from "./arguments-field";

export function SaveWorkflowForm({ script, args }: WorkflowCall): ReactNode {
  const save = useChange(async (field: FieldReader) =>
    request("POST /workflows", {
      body: { name: field("name"), script, args: parseArguments(field("args")) },
    }),
  );
  if (save.isSuccess) {
    const open = (
      <ButtonLink href="/workflows" size="small">
        Open the list
      </ButtonLink>
    );
    return (
      <Callout tone="good" icon={CircleCheck} action={open}>
        Saved for the team.
      </Callout>
    );
  }
  return (
    <Form className="flex flex-col gap-3 p-2" onSubmit={(field) => save.mutate(field)}>
      <Field label="Name" name="name" autoComplete="off" maxLength={MAX_TITLE_CHARS} required />
      <ArgumentsField args={args} />
      <p className="text-xs text-muted">
        Everyone in the team will see the script and these arguments.
      </p>
      <ErrorMessage error={save.error} />
      <Button type="submit" variant="primary" className="self-end" disabled={save.isPending}>
        Save
      </Button>
    </Form>
  );
}

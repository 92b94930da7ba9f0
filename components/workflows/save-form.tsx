import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout, ErrorMessage } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { useSaveWorkflow } from "@/lib/client/api/workflows";
import { MAX_TITLE_CHARS } from "@/lib/domain/limits";
import type { WorkflowCall } from "@/lib/domain/workflow-requests";
import { ArgumentsField } from "./arguments-field";

export function SaveWorkflowForm({ script, args }: WorkflowCall): ReactNode {
  const save = useSaveWorkflow(script);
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
    <Form
      className="flex flex-col gap-3 p-2"
      onSubmit={(field) => save.mutate({ name: field("name"), args: field("args") })}
    >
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

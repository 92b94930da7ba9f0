import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { StatusIcon } from "@/components/ui/status";
import { ResourceForm, type ResourceFormProps } from "./resource-form";

export const NO_AUTOCORRECT = { autoComplete: "off", autoCapitalize: "off", spellCheck: false };

interface Props<Outcome> extends ResourceFormProps {
  test: () => Promise<Outcome>;
  /** Renders the outcome of a successful test. */
  outcome: (outcome: Outcome) => ReactNode;
}

/** A form for a service that can be tried before it is saved. */
export function TestableForm<Outcome>(props: Props<Outcome>): ReactNode {
  const { test, outcome, children, ...form } = props;
  const trial = useMutation({ mutationFn: test });
  const testButton = (
    <Button
      disabled={trial.isPending}
      onClick={({ currentTarget }) => currentTarget.form?.reportValidity() && trial.mutate()}
    >
      {trial.isPending && <StatusIcon status="running" />}
      Test
    </Button>
  );
  return (
    <ResourceForm {...form} actions={testButton} onChange={trial.reset}>
      {children}
      <ErrorMessage error={trial.error} />
      {trial.data && outcome(trial.data)}
    </ResourceForm>
  );
}

import { CircleAlert } from "lucide-react";
import type { FormEvent, MouseEvent, ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { StatusIcon } from "@/components/ui/status";
import type { Mutation } from "@/lib/client/api/mutation";

export const NO_AUTOCORRECT = { autoComplete: "off", autoCapitalize: "off", spellCheck: false };

interface Props<Input, Saved, Outcome> {
  title: string;
  input: NoInfer<Input>;
  save: Mutation<Input, Saved>;
  test: Mutation<Input, Outcome>;
  /** Renders the outcome of a successful test. */
  outcome: (outcome: Outcome) => ReactNode;
  onSaved: () => void;
  onCancel: (() => void) | undefined;
  children: ReactNode;
}

/** A form for a service that can be tried before it is saved. */
export function TestableForm<Input, Saved, Outcome>(
  props: Props<Input, Saved, Outcome>,
): ReactNode {
  const { title, input, save, test, outcome, onSaved, onCancel, children } = props;
  const error = save.error ?? test.error;
  const forgetOutcome = (): void => {
    test.reset();
    save.reset();
  };
  const onTest = (event: MouseEvent<HTMLButtonElement>): void => {
    forgetOutcome();
    if (event.currentTarget.form?.reportValidity()) test.mutate(input);
  };
  const onSubmit = (event: FormEvent): void => {
    event.preventDefault();
    forgetOutcome();
    // Saving can take this form away, and `mutate` would then call nothing back.
    save.mutateAsync(input).then(onSaved, () => {});
  };
  return (
    <form
      aria-label={title}
      onSubmit={onSubmit}
      onChange={forgetOutcome}
      className="flex flex-col gap-4 card p-4"
    >
      <h3 className="text-base font-semibold">{title}</h3>
      {children}
      {error && (
        <Callout tone="bad" icon={CircleAlert}>
          {error.message}
        </Callout>
      )}
      {test.data && outcome(test.data)}
      <div className="flex gap-2">
        <Button type="submit" variant="primary" disabled={save.isPending}>
          Save
        </Button>
        <Button disabled={test.isPending} onClick={onTest}>
          {test.isPending && <StatusIcon status="running" />}
          Test
        </Button>
        {onCancel && (
          <Button variant="ghost" className="ms-auto" onClick={onCancel}>
            Cancel
          </Button>
        )}
      </div>
    </form>
  );
}

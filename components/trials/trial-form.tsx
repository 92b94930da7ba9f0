import { useMutation } from "@tanstack/react-query";
import { Globe } from "lucide-react";
import { type ReactNode, useId } from "react";
import { Button } from "@/components/ui/button";
import { Callout, ErrorMessage } from "@/components/ui/callout";
import { Field, TEXTAREA_CLASSES } from "@/components/ui/field";
import { Form, type FieldReader } from "@/components/ui/form";
import { isEnter } from "@/components/ui/keyboard";
import { request } from "@/lib/client/api/http";
import { modelChoices, useModels } from "@/lib/client/api/models";
import { useLive } from "@/lib/client/live/use-live";
import type { NewTrials } from "@/lib/domain/trial-requests";
import type { Comparison } from "@/lib/domain/trials";

interface Props {
  comparisons: Comparison[];
  onStarted: () => Promise<unknown>;
  onCancel: () => void;
}

/** It begins with what was tried last, since a brief is usually improved step by step. */
export function TrialForm({ comparisons, onStarted, onCancel }: Props): ReactNode {
  const id = useLive(({ session }) => session.id);
  const start = useMutation({
    mutationFn: (body: NewTrials) =>
      request("POST /sessions/{id}/trials", { params: { id }, body }),
    onSuccess: onStarted,
  });
  const isOne = comparisons.length === 1;
  const template = shared(comparisons.map((one) => one.template));
  const lasts = comparisons.map(({ original, trials }) => trials.at(-1) ?? original);
  const model = shared(lasts.map((last) => last.model));
  const choices = modelChoices(useModels().data, model);
  const listId = useId();

  const submit = (field: FieldReader): void => {
    if (start.isPending) return;
    start.mutate({
      children: comparisons.map(({ original }) => ({
        id: original.id,
        task: template === null ? field(original.id) : undefined,
      })),
      template: template === null ? undefined : field("template"),
      model: field("model").trim() || undefined,
    });
  };

  return (
    <Form onSubmit={submit} className="flex min-h-0 flex-1 flex-col">
      <div className="flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto p-4 *:shrink-0">
        {template === null ? (
          comparisons.map(({ label, original }, at) => (
            <TaskField
              key={original.id}
              name={original.id}
              label={isOne ? "Task" : `Task of ${label}`}
              text={lasts[at]?.task}
              isFirst={at === 0}
            />
          ))
        ) : (
          <TaskField
            name="template"
            label="Task"
            hint="It is filled in for each row: {{Name}} stands for the row's cell in the column Name."
            text={template}
            isFirst
          />
        )}
        <Field
          name="model"
          label="Model"
          hint="Choose one, or type connection/model. Left empty, it is the original's."
          defaultValue={model ?? ""}
          list={listId}
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
        />
        <datalist id={listId}>
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </datalist>
        <p className="text-soft">
          A trial has its original&apos;s tools and works on a copy of the chat&apos;s files as they
          are now. No parent hears of it unless you adopt it. Its cost counts like any other.
        </p>
        <Callout tone="warn" icon={Globe}>
          Tools that reach outside Skein, such as the web and MCP servers, act for real. Discarding
          a trial does not undo what they did.
        </Callout>
      </div>
      <div className="flex shrink-0 flex-wrap items-center justify-end gap-2 border-t px-4 py-3">
        <ErrorMessage error={start.error} className="basis-full" />
        <Button onClick={onCancel}>Cancel</Button>
        <Button type="submit" variant="primary" disabled={start.isPending}>
          {isOne ? "Start the trial" : `Start ${comparisons.length} trials`}
        </Button>
      </div>
    </Form>
  );
}

/** Null unless they are all the same. */
function shared(values: (string | null)[]): string | null {
  return new Set(values).size === 1 ? (values[0] ?? null) : null;
}

interface TaskProps {
  name: string;
  label: string;
  hint?: string;
  text: string | undefined;
  isFirst: boolean;
}

function TaskField({ name, label, hint, text, isFirst }: TaskProps): ReactNode {
  const id = useId();
  return (
    <div className="flex flex-col gap-1.5">
      <label htmlFor={id} className="truncate font-medium">
        {label}
      </label>
      <textarea
        id={id}
        name={name}
        dir="auto"
        required
        // oxlint-disable-next-line jsx-a11y/no-autofocus -- The form is opened in order to edit this.
        autoFocus={isFirst}
        aria-describedby={hint && `${id}-hint`}
        defaultValue={text}
        onKeyDown={(event) => {
          if (isEnter(event) && (event.metaKey || event.ctrlKey))
            event.currentTarget.form?.requestSubmit();
        }}
        className={TEXTAREA_CLASSES}
      />
      {hint && (
        <p id={`${id}-hint`} className="text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

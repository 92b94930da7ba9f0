import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ReactNode, useId, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { SelectField } from "@/components/ui/select-field";
import { Skeleton } from "@/components/ui/skeleton";
import { SteadyButton } from "@/components/ui/steady-button";
import { request } from "@/lib/client/api/http";
import { modelChoices, useModels } from "@/lib/client/api/models";
import { useResource } from "@/lib/client/api/resource";
import { sessionHref } from "@/lib/client/browser/hrefs";
import {
  readRunDraft,
  type RunDraft,
  saveRunDraft,
  schemaOf,
  suggestOutput,
  toolsOf,
} from "@/lib/client/rows/draft";
import { ROWS_BEFORE_FORECAST } from "@/lib/domain/rows";
import { pluralize } from "@/lib/util/text";
import { ColumnFields } from "./column-fields";
import { FormStep } from "./form-step";
import { SheetPreview } from "./sheet-preview";
import { TaskField } from "./task-field";

const TOOLS = { none: "None: the row is all it needs", chat: "The chat’s, such as the web" };

interface Props {
  chatId: string;
  path: string;
  /** At the top of the chat's workspace. */
  files: string[];
}

/** All that follows the choice of a file. It tries the first rows, and then opens their results. */
export function RunForm({ chatId, path, files }: Props): ReactNode {
  const { principal } = useShell();
  const router = useRouter();
  const params = { id: chatId };
  const { data, error } = useResource("GET /sessions/{id}/files/sheets", {
    params,
    query: { path },
  });
  const [draft, setDraft] = useState(() => readRunDraft(principal.id, chatId));
  const change = (changes: Partial<RunDraft>): void => {
    saveRunDraft(principal.id, chatId, { ...draft, ...changes });
    setDraft({ ...draft, ...changes });
  };
  const sheets = data?.sheets ?? [];
  const sheet =
    sheets.find(({ name }) => name === draft.sheet) ??
    sheets.find(({ hidden, total }) => !hidden && total > 0) ??
    sheets[0];
  const suggested = suggestOutput(path, files);
  const start = useMutation({
    mutationFn: async () =>
      request("POST /sessions/{id}/rows", {
        params,
        body: {
          path,
          sheet: sheets.length > 1 ? sheet?.name : undefined,
          task: draft.task,
          schema: schemaOf(draft),
          output: draft.output.trim() || suggested,
          model: draft.model.trim() || undefined,
          effort: draft.effort,
          tools: toolsOf(draft),
          recipe: draft.recipe,
          limit: ROWS_BEFORE_FORECAST,
        },
      }),
  });
  const isStarting = start.isPending || start.isSuccess;
  const submit = (): void => {
    if (isStarting) return;
    start.mutate(undefined, {
      onSuccess({ callId }) {
        change({ callId });
        const query = new URLSearchParams({ inspect: "results", run: callId, full: "1" });
        router.push(`${sessionHref(chatId)}?${query}`);
      },
    });
  };

  if (!data && !error) return <Skeleton label="Reading the sheet" bars={["h-32"]} />;
  if (!sheet) return <ErrorMessage error={error ?? new Error("This file holds no sheet.")} />;
  const [firstRow] = sheet.firstRows;
  const tried = Math.min(sheet.total, ROWS_BEFORE_FORECAST);

  return (
    <Form onSubmit={submit} className="-mt-5 flex flex-col gap-8">
      <SheetPreview sheets={sheets} sheet={sheet} onChoose={(name) => change({ sheet: name })} />
      {firstRow && (
        <>
          <FormStep number={2} title="Write the task">
            <TaskField
              task={draft.task}
              columns={sheet.columns}
              row={firstRow}
              onChange={(task) => change({ task })}
            />
          </FormStep>
          <FormStep number={3} title="Name the new columns">
            <ColumnFields columns={draft.columns} onChange={(columns) => change({ columns })} />
          </FormStep>
          <FormStep number={4} title="Try it">
            <Options draft={draft} suggested={suggested} files={files} onChange={change} />
            <ErrorMessage error={start.error && inFormWords(start.error)} />
            <div className="flex flex-wrap items-center gap-x-3 gap-y-2 pt-1">
              <Button
                type="submit"
                variant="primary"
                size="large"
                aria-disabled={isStarting}
                className="aria-disabled:opacity-45"
              >
                {tried < sheet.total ? "Try" : "Run"} {pluralize(tried, "row")}
              </Button>
              {tried < sheet.total && (
                <p className="text-muted">
                  The rest of the sheet waits until you confirm its cost.
                </p>
              )}
            </div>
          </FormStep>
        </>
      )}
    </Form>
  );
}

/** The API calls the new columns a schema. */
function inFormWords({ message }: Error): Error {
  return new Error(message.replace(/^Check the schema: the field/, "The new column"));
}

interface OptionsProps extends Pick<Props, "files"> {
  draft: RunDraft;
  suggested: string;
  onChange: (changes: Partial<RunDraft>) => void;
}

function Options({ draft, suggested, files, onChange }: OptionsProps): ReactNode {
  const { data: models } = useModels();
  const listId = useId();
  const { earlierTools, effort, recipe } = draft;
  const kept = [recipe && `the recipe ${recipe}`, effort && `the effort “${effort}”`].filter(
    Boolean,
  );
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <Field
        label="Model"
        hint="Choose one, or type connection/model."
        placeholder="The usual one for children"
        list={listId}
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        value={draft.model}
        onChange={({ target }) => onChange({ model: target.value })}
      />
      <datalist id={listId}>
        {modelChoices(models, null).map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </datalist>
      <SelectField<string>
        label="Tools"
        options={
          earlierTools ? { earlier: `As before: ${earlierTools.join(", ")}`, ...TOOLS } : TOOLS
        }
        value={draft.tools}
        onChange={(tools) => onChange({ tools: tools as RunDraft["tools"] })}
      />
      <Field
        label="Output"
        hint={
          files.includes(draft.output.trim())
            ? "A file has this name, and will be replaced."
            : "A .csv or .xlsx file."
        }
        placeholder={suggested}
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        value={draft.output}
        onChange={({ target }) => onChange({ output: target.value })}
      />
      {kept.length > 0 && (
        <p className="col-span-full flex flex-wrap items-center gap-2 text-soft">
          As before, it uses {kept.join(" and ")}.
          <SteadyButton
            size="small"
            onClick={() => onChange({ effort: undefined, recipe: undefined })}
          >
            Do without
          </SteadyButton>
        </p>
      )}
    </div>
  );
}

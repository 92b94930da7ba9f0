import { useQuery } from "@tanstack/react-query";
import { Check, FileText } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { SaveError } from "@/components/resources/save-error";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { Disclosure, VerbatimText } from "@/components/ui/disclosure";
import { KEYBOARD_SCROLL_PROPS } from "@/components/ui/keyboard";
import { Sheet } from "@/components/ui/popups/sheet";
import type { AnchorProps } from "@/components/ui/popups/use-popup";
import { Skeleton } from "@/components/ui/skeleton";
import { request } from "@/lib/client/api/http";
import { importRecipe, useRecipeCheck } from "@/lib/client/api/recipes";
import { resourceQuery, useChange } from "@/lib/client/api/resource";
import type { Recipe } from "@/lib/domain/recipes";
import { NO_VERSION } from "@/lib/domain/resource";
import { isProblem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import { type RecipeDraft, useRecipeDrafts } from "./drafts";
import { RecipeWarnings } from "./warnings";

export const SOURCE_CLASSES = "p-4 font-mono text-xs leading-5 whitespace-pre-wrap wrap-anywhere";

const TYPING_PAUSE_MS = 300;
const BLANK = `title: Explainer
description: Explains a subject to someone new to it.
parameters:
  - key: subject
    input_type: string
    requirement: required
    description: What to explain
instructions: |
  Use plain words, and one good example.
prompt: Explain {{ subject }}.
`;

/** Without an id, it makes a new recipe. */
export function RecipeEditor({
  id = "",
  anchor,
  onClose,
}: AnchorProps & { id?: string }): ReactNode {
  const drafts = useRecipeDrafts();
  const [draft, setDraft] = useState(() => drafts.read().find((one) => one.id === id));
  const [isLeaving, setIsLeaving] = useState(false);
  const { data, error } = useQuery({
    ...resourceQuery("GET /recipes/{id}", { params: { id } }),
    enabled: id !== "",
    gcTime: 0,
  });
  const isDeleted = isProblem(error) && error.status === 404;
  const blank = { id, title: "New recipe", fileName: "", source: BLANK, version: NO_VERSION };
  // The text follows the server until someone types in it.
  const shown = draft ?? (id === "" ? blank : data);
  const edit = ({ title, fileName, source, version }: RecipeDraft): void => {
    const edited = { id, title, fileName, source, version };
    setDraft(edited);
    drafts.keep(edited);
  };
  const finish = (): void => {
    if (draft) drafts.forget(id);
    onClose();
  };
  return (
    <Sheet
      anchor={anchor}
      label={shown?.title ?? "Recipe"}
      onClose={draft ? () => setIsLeaving(true) : onClose}
    >
      {!shown ? (
        <div className="p-4">
          <ErrorMessage error={error} />
          {!error && <Skeleton label="Loading the recipe" bars={["h-40"]} />}
        </div>
      ) : data?.canChange === false && !draft ? (
        <pre {...KEYBOARD_SCROLL_PROPS} className={`overflow-y-auto ${SOURCE_CLASSES}`}>
          {shown.source}
        </pre>
      ) : (
        <RecipeForm
          shown={shown}
          stored={data}
          isDeleted={isDeleted}
          isChanged={draft !== undefined}
          isLeaving={isLeaving}
          onChange={edit}
          onClose={finish}
        />
      )}
    </Sheet>
  );
}

interface RecipeFormProps {
  shown: RecipeDraft;
  /** What the library holds now. */
  stored: (Recipe & { source: string }) | undefined;
  isDeleted: boolean;
  isChanged: boolean;
  /** They tried to close it with changes unsaved. */
  isLeaving: boolean;
  onChange: (draft: RecipeDraft) => void;
  onClose: () => void;
}

function RecipeForm(props: RecipeFormProps): ReactNode {
  const { shown, stored, isDeleted, isChanged, isLeaving, onChange, onClose } = props;
  const { id, fileName, source } = shown;
  const [checked, setChecked] = useState(source);
  useEffect(() => {
    const pause = setTimeout(() => setChecked(source), TYPING_PAUSE_MS);
    return () => clearTimeout(pause);
  }, [source]);
  const { data: verdict, isPlaceholderData } = useRecipeCheck(fileName, checked);
  const isCurrent = checked === source && !isPlaceholderData;
  const valid = verdict && !("error" in verdict) ? verdict : undefined;
  const name = `${valid?.title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-") ?? "recipe"}.yaml`;
  const save = useChange((version: number) => {
    const body = new Blob([source]);
    return id === "" || isDeleted
      ? importRecipe(fileName || name, body, version)
      : request("PUT /recipes/{id}", { params: { id }, query: { version }, body });
  });
  const saveOver = (version: number): void => save.mutate(version, { onSuccess: onClose });

  return (
    <>
      <textarea
        aria-label="Recipe source"
        aria-invalid={verdict && !valid}
        spellCheck={false}
        autoCapitalize="off"
        readOnly={save.isPending}
        value={source}
        onChange={({ target }) => {
          save.reset();
          onChange({ ...shown, source: target.value });
        }}
        className={`min-h-0 flex-1 resize-none outline-none ${SOURCE_CLASSES}`}
      />
      <div className="flex flex-col gap-3 border-t p-4">
        <div
          className={`flex max-h-40 min-h-5 flex-col gap-2 overflow-y-auto ${isCurrent ? "" : "opacity-60"}`}
        >
          {valid && (
            <output className="flex gap-1.5">
              <Check className="mt-0.5 text-good" />
              Valid, with {pluralize(valid.parameters.length, "parameter")}.
            </output>
          )}
          <ErrorMessage error={verdict && "error" in verdict ? new Error(verdict.error) : null} />
          <RecipeWarnings warnings={valid?.warnings ?? []} />
        </div>
        {isDeleted ? (
          <output className="text-warn">
            Someone has deleted this recipe. Saving adds it again.
          </output>
        ) : (
          stored &&
          stored.version !== shown.version &&
          !save.isPending && (
            <Disclosure icon={<FileText />} summary="What was saved in the meantime">
              <VerbatimText caption={stored.fileName} text={stored.source} />
            </Disclosure>
          )
        )}
        <SaveError error={save.error} onReplace={saveOver} />
        <div className="flex items-center justify-end gap-2">
          <output className="me-auto text-warn">
            {isLeaving && "Save or discard your changes."}
          </output>
          <Button onClick={onClose}>{isChanged ? "Discard" : "Cancel"}</Button>
          <Button
            variant="primary"
            disabled={!valid || !isCurrent || save.isPending}
            onClick={() => saveOver(shown.version)}
          >
            Save
          </Button>
        </div>
      </div>
    </>
  );
}

import { Check } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { KEYBOARD_SCROLL_PROPS } from "@/components/ui/keyboard";
import { Sheet } from "@/components/ui/popups/sheet";
import type { AnchorProps } from "@/components/ui/popups/use-popup";
import { Skeleton } from "@/components/ui/skeleton";
import { useRecipeSource, useSaveRecipe, useRecipeCheck } from "@/lib/client/api/recipes";
import type { Recipe } from "@/lib/domain/recipes";
import { pluralize } from "@/lib/util/text";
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

/** Without a recipe, it makes a new one. */
export function RecipeEditor({
  recipe,
  anchor,
  onClose,
}: AnchorProps & { recipe?: Recipe }): ReactNode {
  const [isChanged, setIsChanged] = useState(false);
  const [isLeaving, setIsLeaving] = useState(false);
  const title = recipe?.title ?? "New recipe";
  const draft = { recipe, isLeaving, onChange: () => setIsChanged(true), onClose };
  return (
    <Sheet anchor={anchor} label={title} onClose={isChanged ? () => setIsLeaving(true) : onClose}>
      {recipe ? (
        <StoredRecipeForm {...draft} recipe={recipe} />
      ) : (
        <RecipeForm {...draft} initial={BLANK} />
      )}
    </Sheet>
  );
}

interface RecipeFormProps {
  recipe?: Recipe;
  /** They tried to close it with changes unsaved. */
  isLeaving: boolean;
  onChange: () => void;
  onClose: () => void;
}

function StoredRecipeForm(props: RecipeFormProps & { recipe: Recipe }): ReactNode {
  const { data, error } = useRecipeSource(props.recipe.id);
  if (data === undefined) {
    return (
      <div className="p-4">
        {error ? (
          <ErrorMessage error={error} />
        ) : (
          <Skeleton label="Loading the recipe" bars={["h-40"]} />
        )}
      </div>
    );
  }
  if (props.recipe.canChange) return <RecipeForm {...props} initial={data} />;
  return (
    <pre {...KEYBOARD_SCROLL_PROPS} className={`overflow-y-auto ${SOURCE_CLASSES}`}>
      {data}
    </pre>
  );
}

function RecipeForm({
  recipe,
  initial,
  isLeaving,
  onChange,
  onClose,
}: RecipeFormProps & { initial: string }): ReactNode {
  const [source, setSource] = useState(initial);
  const [checked, setChecked] = useState(initial);
  useEffect(() => {
    const pause = setTimeout(() => setChecked(source), TYPING_PAUSE_MS);
    return () => clearTimeout(pause);
  }, [source]);
  const { data: verdict, isPlaceholderData } = useRecipeCheck(recipe?.fileName ?? "", checked);
  const isCurrent = checked === source && !isPlaceholderData;
  const valid = verdict && !("error" in verdict) ? verdict : undefined;
  const save = useSaveRecipe(recipe?.id);
  const name = `${valid?.title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-") ?? "recipe"}.yaml`;

  return (
    <>
      <textarea
        aria-label="Recipe source"
        aria-invalid={verdict && !valid}
        spellCheck={false}
        autoCapitalize="off"
        value={source}
        onChange={({ target }) => {
          setSource(target.value);
          save.reset();
          onChange();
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
          <ErrorMessage
            error={verdict && "error" in verdict ? new Error(verdict.error) : save.error}
          />
          <RecipeWarnings warnings={valid?.warnings ?? []} />
        </div>
        <div className="flex items-center justify-end gap-2">
          <output className="me-auto text-warn">
            {isLeaving && "Save or discard your changes."}
          </output>
          <Button onClick={onClose}>{source === initial ? "Cancel" : "Discard"}</Button>
          <Button
            variant="primary"
            disabled={!valid || !isCurrent || save.isPending}
            onClick={() => save.mutate({ name, source }, { onSuccess: onClose })}
          >
            Save
          </Button>
        </div>
      </div>
    </>
  );
}

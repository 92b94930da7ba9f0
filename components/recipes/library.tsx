"use client";

import { BookOpen, Plus, Upload } from "lucide-react";
import { type DragEvent, type ReactNode, useRef, useState } from "react";
import { Page } from "@/components/shell/page";
import { useShell } from "@/components/shell/shell-context";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { EmptyState } from "@/components/ui/empty-state";
import { usePopup } from "@/components/ui/popups";
import { QueryList } from "@/components/ui/query-list";
import { Section } from "@/components/ui/section";
import { type RecipeImportResult, useImportRecipes, useRecipes } from "@/lib/client/api/recipes";
import { pluralize } from "@/lib/util/text";
import { RecipeEditor } from "./index";
import { RecipeRow } from "./recipe-row";
import { StarterRecipes } from "./starters";

export function RecipeLibraryView(): ReactNode {
  const { canWrite } = useShell();
  const recipes = useRecipes();
  const importing = useImportRecipes();
  const picker = useRef<HTMLInputElement>(null);
  const [newButton, editor] = usePopup("dialog");
  const [isDragging, setIsDragging] = useState(false);
  const onDragOver = (event: DragEvent): void => {
    if (!canWrite || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setIsDragging(true);
  };
  const onDrop = (event: DragEvent): void => {
    if (!isDragging) return;
    event.preventDefault();
    setIsDragging(false);
    importing.mutate([...event.dataTransfer.files]);
  };

  const actions = (
    <>
      <Button {...newButton}>
        <Plus />
        New
      </Button>
      <Button
        variant="primary"
        disabled={importing.isPending}
        onClick={() => picker.current?.click()}
      >
        <Upload />
        {importing.isPending ? "Importing…" : "Import"}
      </Button>
      <input
        ref={picker}
        hidden
        multiple
        type="file"
        aria-label="Recipe files"
        accept=".yaml,.yml,.json,.md"
        onChange={({ target }) => {
          importing.mutate([...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </>
  );

  return (
    <>
      <Page
        title="Recipes"
        actions={canWrite && actions}
        className={
          isDragging ? "bg-accent/5 outline-1 -outline-offset-8 outline-accent outline-dashed" : ""
        }
        onDragOver={onDragOver}
        onDragLeave={() => setIsDragging(false)}
        onDrop={onDrop}
      >
        <ImportResults outcomes={importing.data ?? []} />
        {recipes.data?.length === 0 ? (
          <EmptyState
            icon={BookOpen}
            heading="h2"
            title="No recipes yet"
            text={`A recipe is a named agent that the whole team can use.${canWrite ? " Drop goose recipes or Claude Code subagents here." : ""}`}
          />
        ) : (
          <Section
            title="Named agents for the team"
            text="Start a chat from one, or begin a message with its @name to run it as a child."
          >
            <QueryList label="Recipes" query={recipes}>
              {(recipe) => <RecipeRow key={recipe.id} recipe={recipe} />}
            </QueryList>
          </Section>
        )}
        {canWrite && recipes.data && <StarterRecipes recipes={recipes.data} />}
      </Page>
      {editor && <RecipeEditor {...editor} />}
    </>
  );
}

function ImportResults({ outcomes }: { outcomes: RecipeImportResult[] }): ReactNode {
  const imported = outcomes.filter((outcome) => "id" in outcome).length;
  return (
    <div className="flex flex-col gap-2 not-has-[:not(:empty)]:hidden">
      <output className="font-medium empty:hidden">
        {imported > 0 && `Imported ${pluralize(imported, "recipe")}.`}
      </output>
      {outcomes.map(
        (outcome, at) =>
          "error" in outcome && (
            <ErrorMessage
              key={at}
              error={new Error(`${outcome.fileName} was not imported. ${outcome.error}`)}
            />
          ),
      )}
    </div>
  );
}

"use client";

import { BookOpen, Plus, Upload } from "lucide-react";
import { type DragEvent, type ReactNode, useRef, useState } from "react";
import { PageHeader } from "@/components/shell/page-header";
import { useWorkspace } from "@/components/shell/workspace";
import { Button } from "@/components/ui/button";
import { Refusal } from "@/components/ui/callout";
import { EmptyState } from "@/components/ui/empty-state";
import { List } from "@/components/ui/list";
import { usePopup } from "@/components/ui/popups";
import { type Imported, useImport, useRecipes } from "@/lib/client/recipes";
import { countOf } from "@/lib/domain/text";
import { Editor } from "./index";
import { RecipeRow } from "./recipe-row";
import { Starters } from "./starters";

export function Library(): ReactNode {
  const { canWrite } = useWorkspace();
  const recipes = useRecipes();
  const importing = useImport();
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

  return (
    <>
      <PageHeader>
        <h1 className="me-auto font-medium">Recipes</h1>
        {canWrite && (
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
        )}
      </PageHeader>
      <div
        className={`min-h-0 flex-1 overflow-y-auto ${isDragging ? "bg-accent/5 outline-1 -outline-offset-8 outline-accent outline-dashed" : ""}`}
        onDragOver={onDragOver}
        onDragLeave={() => setIsDragging(false)}
        onDrop={onDrop}
      >
        <div className="column flex flex-col gap-4 py-6">
          <Outcomes outcomes={importing.data ?? []} />
          {recipes.data?.length === 0 ? (
            <EmptyState
              icon={BookOpen}
              heading="h2"
              title="No recipes yet"
              text={`A recipe is a named agent that the whole team can use.${canWrite ? " Drop goose recipes or Claude Code subagents here." : ""}`}
            />
          ) : (
            <>
              <p className="text-muted">
                Named agents for the whole team. Start a chat from one, or begin a message with its
                @name to run it as a child.
              </p>
              <List label="Recipes" query={recipes}>
                {(recipe) => <RecipeRow key={recipe.id} recipe={recipe} />}
              </List>
            </>
          )}
          {canWrite && recipes.data && <Starters recipes={recipes.data} />}
        </div>
      </div>
      {editor && <Editor {...editor} />}
    </>
  );
}

function Outcomes({ outcomes }: { outcomes: Imported[] }): ReactNode {
  const imported = outcomes.filter((outcome) => "id" in outcome).length;
  return (
    <>
      <output className="font-medium empty:hidden">
        {imported > 0 && `Imported ${countOf(imported, "recipe")}.`}
      </output>
      {outcomes.map(
        (outcome, at) =>
          "error" in outcome && (
            <Refusal
              key={at}
              error={new Error(`${outcome.fileName} was not imported. ${outcome.error}`)}
            />
          ),
      )}
    </>
  );
}

"use client";

import { BookOpen, Plus, Upload } from "lucide-react";
import { type DragEvent, type ReactNode, useRef, useState } from "react";
import { ResourceSection } from "@/components/resources/resource-section";
import { Page } from "@/components/shell/page";
import { useShell } from "@/components/shell/shell-context";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { request } from "@/lib/client/api/http";
import { useRecipes } from "@/lib/client/api/recipes";
import { ImportResults, useImports } from "./imports";
import { RecipeEditor } from "./index";
import { RecipeRow } from "./recipe-row";
import { StarterRecipes } from "./starters";
import { UnsavedRecipes } from "./unsaved";

export function RecipeLibraryView(): ReactNode {
  const { canWrite } = useShell();
  const recipes = useRecipes();
  const importing = useImports();
  const picker = useRef<HTMLInputElement>(null);
  // The editor is not inside a row, which goes if someone else deletes its recipe.
  const [editing, setEditing] = useState<{ id?: string; anchor: HTMLElement } | null>(null);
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
    importing.start([...event.dataTransfer.files]);
  };

  const actions = (
    <>
      <Button
        aria-haspopup="dialog"
        onClick={(event) => setEditing({ anchor: event.currentTarget })}
      >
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
          importing.start([...(target.files ?? [])]);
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
        <ImportResults {...importing} />
        {canWrite && !editing && (
          <UnsavedRecipes onOpen={(id, anchor) => setEditing({ id, anchor })} />
        )}
        {recipes.data?.length === 0 ? (
          <EmptyState
            icon={BookOpen}
            title="No recipes yet"
            text={`A recipe is a named agent that the whole team can use.${canWrite ? " Drop goose recipes or Claude Code subagents here." : ""}`}
          />
        ) : (
          <ResourceSection
            title="Named agents for the team"
            text="Start a chat from one, or begin a message with its @name to run it as a child."
            label="Recipes"
            items={recipes.data}
            error={recipes.error}
            nameOf={({ title }) => title}
            row={(recipe, buttons) => (
              <RecipeRow
                key={recipe.id}
                recipe={recipe}
                buttons={buttons}
                onOpen={(anchor) => setEditing({ id: recipe.id, anchor })}
              />
            )}
            canChange={({ canChange }) => canChange}
            removal={({ id, title, version }) => ({
              verb: "Delete",
              what: "this recipe",
              text: `“${title}” leaves the whole team's library. Chats that ran it keep their copy.`,
              send: () => request("DELETE /recipes/{id}", { params: { id }, query: { version } }),
            })}
          />
        )}
        {canWrite && recipes.data && <StarterRecipes recipes={recipes.data} />}
      </Page>
      {editing && <RecipeEditor {...editing} onClose={() => setEditing(null)} />}
    </>
  );
}

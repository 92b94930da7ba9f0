import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { QueryList, ListRow } from "@/components/ui/query-list";
import { Section } from "@/components/ui/section";
import { importRecipe } from "@/lib/client/api/recipes";
import { useChange } from "@/lib/client/api/resource";
import type { Recipe } from "@/lib/domain/recipes";

/** The files in public/recipes. No model hears of one until someone adds it. */
const STARTERS = [
  {
    file: "research-brief.yaml",
    title: "Research brief",
    gives: "One page with sources, from several researchers",
  },
  {
    file: "code-review.yaml",
    title: "Code review",
    gives: "Real faults in the workspace's code, by severity",
  },
  {
    file: "meeting-actions.yaml",
    title: "Meeting actions",
    gives: "Decisions, owners and open questions, from notes",
  },
];

export function StarterRecipes({ recipes }: { recipes: Recipe[] }): ReactNode {
  const data = STARTERS.filter(({ file }) => !recipes.some(({ fileName }) => fileName === file));
  if (data.length === 0) return null;
  return (
    <Section title="Included with Skein" text="No agent hears of one until you add it.">
      <QueryList label="Included with Skein" query={{ data, error: null }}>
        {(starter) => <Starter key={starter.file} {...starter} />}
      </QueryList>
    </Section>
  );
}

function Starter({ file, title, gives }: (typeof STARTERS)[number]): ReactNode {
  const add = useChange(async () =>
    importRecipe(file, await (await fetch(`/recipes/${file}`)).blob()),
  );
  return (
    <ListRow title={title} facts={gives} below={<ErrorMessage error={add.error} />}>
      <Button aria-label={`Add ${title}`} disabled={add.isPending} onClick={() => add.mutate()}>
        Add
      </Button>
    </ListRow>
  );
}

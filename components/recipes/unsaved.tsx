import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { useHydrated } from "@/components/ui/use-hydrated";
import { useRecipeDrafts } from "./drafts";

interface Props {
  onOpen: (id: string, anchor: HTMLElement) => void;
}

/** Leads back to the text that was in the editor when the page was left. */
export function UnsavedRecipes({ onOpen }: Props): ReactNode {
  const drafts = useRecipeDrafts();
  if (!useHydrated()) return null;
  return drafts.read().map(({ id, title }) => (
    <Callout
      key={id}
      tone="warn"
      icon={Pencil}
      action={
        <Button size="small" onClick={(event) => onOpen(id, event.currentTarget)}>
          Continue editing
        </Button>
      }
    >
      “{title}” has changes that you have not saved.
    </Callout>
  ));
}

import { useShell } from "@/components/shell/shell-context";
import { readDraft, saveDraft } from "@/lib/client/browser/drafts";
import { isJsonObject, parseJson } from "@/lib/util/json";

/** A recipe's text as someone has edited it. */
export type RecipeDraft = {
  /** Empty for a new recipe. */
  id: string;
  title: string;
  fileName: string;
  source: string;
  /** The version that the editing began from. */
  version: number;
};

interface RecipeDrafts {
  read(): RecipeDraft[];
  keep(draft: RecipeDraft): void;
  forget(id: string): void;
}

/** This person's unsaved recipes, which their browser keeps until they are saved or discarded. */
export function useRecipeDrafts(): RecipeDrafts {
  const key = `${useShell().principal.id}/recipes`;
  const read = (): RecipeDraft[] => {
    const stored = parseJson(readDraft(key));
    return Array.isArray(stored) ? stored.filter(isDraft) : [];
  };
  const without = (id: string): RecipeDraft[] => read().filter((draft) => draft.id !== id);
  return {
    read,
    keep: (draft) => saveDraft(key, JSON.stringify([...without(draft.id), draft])),
    forget: (id) => saveDraft(key, JSON.stringify(without(id))),
  };
}

function isDraft(value: unknown): value is RecipeDraft {
  if (!isJsonObject(value)) return false;
  const { id, title, fileName, source, version } = value;
  const texts = [id, title, fileName, source];
  return typeof version === "number" && texts.every((text) => typeof text === "string");
}

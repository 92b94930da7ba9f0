import { forgetAllUnder, readStored, store } from "./storage";

const PREFIX = "skein-draft/";

export function readDraft(key: string): string {
  return readStored(PREFIX + key) ?? "";
}

export function saveDraft(key: string, text: string): void {
  store(PREFIX + key, text);
}

/** Clears every person's drafts, since whoever uses the browser next could read them. */
export function clearDrafts(): void {
  forgetAllUnder(PREFIX);
}

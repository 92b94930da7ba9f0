import { readStored, storedKeys, writeStored } from "./storage";

const PREFIX = "skein-draft/";

export function readDraft(key: string): string {
  return readStored(PREFIX + key) ?? "";
}

export function saveDraft(key: string, text: string): void {
  writeStored(PREFIX + key, text);
}

/** Clears every person's drafts, since whoever uses the browser next could read them. */
export function clearDrafts(): void {
  for (const key of storedKeys(PREFIX)) writeStored(key, "");
}

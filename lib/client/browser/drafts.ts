import { DRAFTS_PREFIX, eraseStored, readStored, writeStored } from "./storage";

export function readDraft(key: string): string {
  return readStored(DRAFTS_PREFIX + key) ?? "";
}

export function saveDraft(key: string, text: string): void {
  writeStored(DRAFTS_PREFIX + key, text);
}

/** Clears every person's drafts, since whoever uses the browser next could read them. */
export function clearDrafts(): void {
  eraseStored(DRAFTS_PREFIX);
}

const PREFIX = "skein-draft/";

// A browser may have no storage, or no room in it. The text then lasts as long as its page.

export function readDraft(key: string): string {
  try {
    return localStorage.getItem(PREFIX + key) ?? "";
  } catch {
    return "";
  }
}

export function saveDraft(key: string, text: string): void {
  try {
    // First, so that a text too long to keep does not leave an older one in its place.
    localStorage.removeItem(PREFIX + key);
    if (text !== "") localStorage.setItem(PREFIX + key, text);
  } catch {}
}

/** Everyone's, since whoever uses the browser next could read them. */
export function clearDrafts(): void {
  try {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(PREFIX)) localStorage.removeItem(key);
    }
  } catch {}
}

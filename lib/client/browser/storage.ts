// A browser may have no storage, or no room in it. What is stored here is then simply forgotten.

/** What a person has written is kept under one of these, then their id and a slash. */
export const DRAFTS_PREFIX = "skein-draft/";
export const OUTBOX_PREFIX = "skein-outbox/";

export function readStored(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** An empty text removes the key. Returns whether the change was stored. */
export function writeStored(key: string, text: string): boolean {
  try {
    if (text === "") localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    return true;
  } catch {
    // A text that is too long to keep must not leave an older one in its place.
    if (text !== "") writeStored(key, "");
    return false;
  }
}

export function storedKeys(prefix: string): string[] {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}

export function eraseStored(prefix: string): void {
  for (const key of storedKeys(prefix)) writeStored(key, "");
}

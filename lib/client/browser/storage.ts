// A browser may have no storage, or no room in it. What is stored here is then simply forgotten.

export function readStored(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** An empty text removes the key. */
export function writeStored(key: string, text: string): void {
  try {
    // First, so that a text too long to keep does not leave an older one in its place.
    localStorage.removeItem(key);
    if (text !== "") localStorage.setItem(key, text);
  } catch {}
}

export function removeStoredByPrefix(prefix: string): void {
  try {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(prefix)) localStorage.removeItem(key);
    }
  } catch {}
}

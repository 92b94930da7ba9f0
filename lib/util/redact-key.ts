/** A shorter key is a placeholder, and hiding it would garble ordinary words. */
const MIN_SECRET_CHARS = 4;
const KEY_FRAGMENT_CHARS = 12;

/** Hides each word that holds the key or a long fragment of it, as an endpoint may echo either. */
export function redactKey(text: string, apiKey: string): string {
  if (apiKey.length < MIN_SECRET_CHARS) return text;
  const size = Math.min(KEY_FRAGMENT_CHARS, apiKey.length);
  const parts = Array.from({ length: apiKey.length - size + 1 }, (_, at) =>
    apiKey.slice(at, at + size),
  );
  return text.replace(/\S+/g, (word) =>
    parts.some((part) => word.includes(part)) ? "[hidden]" : word,
  );
}

// Each indexed text ends in tags, which let FTS5 itself narrow a query. A tag is one trigram
// that begins with a control character, and folding leaves none of those in a text or a query.

/** A statement looks through a few slices at most. Tags depend on it, so it cannot change. */
export const SLICE_ENTRIES = 16_384;

const FIRST_CODE = 0x4e00;
const CODES = 16_384;

export const TITLE_TAG = tag("\x03", 0);

export function sliceOf(entryId: number): number {
  return Math.floor(entryId / SLICE_ENTRIES);
}

export function sliceTag(slice: number): string {
  return tag("\x01", slice);
}

/** Two sessions may share a tag, so it only narrows a search and never decides access. */
export function sessionTag(sessionId: string): string {
  let hash = 0;
  for (const character of sessionId) hash = (hash * 131 + character.charCodeAt(0)) % CODES ** 2;
  return tag("\x02", hash);
}

function tag(kind: string, number: number): string {
  const digits = [Math.floor(number / CODES), number % CODES];
  return kind + String.fromCharCode(...digits.map((digit) => FIRST_CODE + digit));
}

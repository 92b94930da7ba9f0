/** At most `maxChars` from the start, never half a character. */
export function firstChars(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  return text.slice(0, maxChars).replace(/[\uD800-\uDBFF]$/, "");
}

/** At most `maxChars` from the end, never half a character. */
export function lastChars(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  return text.slice(-maxChars).replace(/^[\uDC00-\uDFFF]/, "");
}

/** The text as a title or label: one line, with an ellipsis if it had to be cut. */
export function asTitle(text: string, maxChars: number): string {
  const line = text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .toWellFormed();
  if (line === "") return "Untitled";
  return line.length <= maxChars ? line : `${firstChars(line, maxChars - 1).trimEnd()}…`;
}

export function pluralize(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? singular : plural}`;
}

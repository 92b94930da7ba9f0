import type { Span } from "./pdf-lines";
import type { StruckWord } from "./pdf-survey";

/** Above the baseline, in sizes of the font. Other lines underline it, or belong to a fraction. */
const STRIKE_HEIGHT = { min: 0.15, max: 0.45 };

/** Marks the words of a run that have a line through them. `words` are placed as the run is. */
export function withStrikes(run: Span, words: StruckWord[]): Span {
  const { text, left, right, y, size } = run;
  const isStruck = new Set<number>();
  for (const word of words) {
    const height = (y - word.y) / size;
    const isOnRun =
      height > STRIKE_HEIGHT.min &&
      height < STRIKE_HEIGHT.max &&
      word.x < right &&
      word.x + word.width > left;
    if (!isOnRun) continue;
    const start = nearestPlace(text, word.text, ((word.x - left) / (right - left)) * text.length);
    if (start === undefined) continue;
    const end = Math.min(text.length, start + word.end);
    for (let at = Math.max(0, start + word.start); at < end; at++) isStruck.add(at);
  }
  if (isStruck.size === 0) return run;
  const edge = (at: number): string => (isStruck.has(at) === isStruck.has(at - 1) ? "" : "~~");
  const marked = text.replace(/[^]|$/g, (character, at: number) => edge(at) + character);
  return { ...run, text: marked };
}

/**
 * Where a word begins in a run's text. A run may be only a part of the word, which then begins
 * before it or ends after it.
 */
function nearestPlace(text: string, word: string, guess: number): number | undefined {
  const places = Array.from(
    { length: text.length + word.length - 1 },
    (_, at) => at + 1 - word.length,
  );
  return places
    .filter((start) =>
      text.startsWith(word.slice(Math.max(0, -start), text.length - start), Math.max(0, start)),
    )
    .toSorted((a, b) => Math.abs(a - guess) - Math.abs(b - guess))[0];
}

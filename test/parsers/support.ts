import fc from "fast-check";

/** Fails with the smallest input that breaks the property, and is the same at every run. */
export const holds = <Input extends [unknown, ...unknown[]]>(
  property: fc.IProperty<Input>,
  numRuns = 500,
) => fc.assert(property, { seed: 1, numRuns });

/** Text made of the pieces that mean something to a parser, which random text seldom holds. */
export const madeOf = (pieces: string[], maxLength = 12, between = "") =>
  fc
    .array(fc.constantFrom(...pieces), { maxLength, size: "max" })
    .map((some) => some.join(between));

export const anyText = fc.string({ unit: "binary", maxLength: 12 });

export const cutSizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });

/** The bytes in chunks of these sizes, over and over. */
export function cut(text: string, sizes: number[]) {
  const bytes = Buffer.from(text);
  const chunks: Buffer[] = [];
  for (let at = 0; at < bytes.length; at += chunks.at(-1)!.length) {
    chunks.push(bytes.subarray(at, at + sizes[chunks.length % sizes.length]!));
  }
  return chunks;
}

import { z } from "zod";
import { Problem } from "@/lib/util/problem";

/** YAML reads an unquoted 10 or true as what it looks like, where a recipe means text. */
export const text = z.preprocess(
  (value) => (typeof value === "number" || typeof value === "boolean" ? String(value) : value),
  z.string({ error: ({ input }) => (input === undefined ? "is required" : "must be text") }),
);

export const nonEmptyText = text.refine((value) => value.trim() !== "", "must not be empty");

/** An unquoted default or preset value can also be a list or a map. */
export const valueText = z.preprocess(
  (value) => (typeof value === "object" ? JSON.stringify(value) : value),
  text,
);

export const count = z.coerce
  .number("must be a number")
  .int("must be a whole number")
  .min(1, "must be at least 1");

/** A key with nothing after it counts as absent. */
export function fields<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const withoutNulls = (value: unknown): unknown =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).filter(([, inner]) => inner !== null))
      : value;
  return z.preprocess(withoutNulls, z.object(shape, "must be a map of fields"));
}

export function list<Item extends z.ZodType>(item: Item, max: number): z.ZodArray<Item> {
  return z.array(item, "must be a list").max(max, `must have at most ${max} entries`);
}

export function fieldProblem(field: string, what: string): Problem {
  return new Problem(400, `${field}: ${what}`);
}

/** A keyword means the same in any case or width, and with stray spaces or a full stop. */
export function normalizeKeyword(word: string): string {
  return word.normalize("NFKC").trim().toLowerCase().replace(/\.$/, "");
}

export function oneOf<const Options extends readonly string[]>(
  options: Options,
): z.ZodType<Options[number]> {
  return z.preprocess(
    (value) => (typeof value === "string" ? normalizeKeyword(value) : value),
    z.enum(options, `must be one of ${options.join(", ")}`),
  );
}

import { z } from "zod";

/** Something that people can edit. */
export interface Versioned {
  /** Grows with every change. Send it back with a write, so as not to undo someone else's. */
  version: number;
}

/** The version of something that is not stored. */
export const NO_VERSION = 0;

/** With it, a write is refused if what it replaces has changed since it was read. */
export const expectedVersion = z
  .int()
  .min(NO_VERSION)
  .optional()
  .describe("The version that was read, or 0 for something new. Any other is refused with 409.");

/** For a route whose body is a file. */
export const versionQuery = z.object({
  version: z.coerce.number().int().min(NO_VERSION).optional(),
});

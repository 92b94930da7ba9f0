import { z } from "zod";
import { NO_VERSION } from "./resource";

/** With it, a write is refused if what it replaces has changed since it was read. */
export const expectedVersion = z
  .int()
  .min(NO_VERSION)
  .optional()
  .describe("The version that was read, or 0 for something new. Any other is refused with 409.");

/** For a route that has no JSON body. */
export const versionQuery = z.object({
  version: z.coerce.number().int().min(NO_VERSION).optional(),
});

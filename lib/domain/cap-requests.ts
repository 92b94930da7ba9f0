import { z } from "zod";
import { expectedVersion } from "./resource-requests";

export const capInput = z
  .strictObject({
    usd: z.number().min(0.01).max(1e12).optional().describe("In US dollars."),
    tokens: z.int().min(1).optional(),
    version: expectedVersion,
  })
  .refine(
    ({ usd, tokens }) => usd !== undefined || tokens !== undefined,
    "A cap needs dollars, tokens or both.",
  );
export type CapInput = z.infer<typeof capInput>;

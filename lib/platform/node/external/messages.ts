import { z } from "zod";
import type { ExternalAgentConfig } from "./config";

// What the server and its bridge say to each other, as one JSON value to a line.

/** The server's first line. It holds the agent's secrets, which is why it is not an argument. */
export interface BridgeJob {
  entry: ExternalAgentConfig;
  prompt: string;
  /** The folder of the SDK's package, for the types that need one. */
  sdk?: string;
  /** Folders that are added to the program's PATH. */
  path: string[];
}

export interface PermissionAnswer {
  id: number;
  allow: boolean;
}

const count = z.int().min(0).max(1e12);

/** A program's own figures. If they make no sense, it has reported none. */
const usage = z
  .object({
    inputTokens: count,
    outputTokens: count,
    cachedTokens: count.optional(),
    model: z.string().max(200).optional(),
    cost: z.number().min(0).max(1e6).optional(),
  })
  .optional()
  .catch(undefined);

export const bridgeMessage = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ready") }),
  z.object({
    type: z.literal("progress"),
    activity: z.object({ label: z.string(), detail: z.string().optional() }),
    text: z.string(),
  }),
  z.object({
    type: z.literal("permission"),
    id: z.int(),
    tool: z.string(),
    title: z.string(),
    detail: z.string().optional(),
  }),
  z.object({
    type: z.literal("ending"),
    stopReason: z.enum(["completed", "error", "max-tokens", "max-steps", "refusal"]),
    text: z.string(),
    error: z.string().optional(),
    usage,
  }),
]);
export type BridgeMessage = z.infer<typeof bridgeMessage>;

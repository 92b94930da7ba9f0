import { isAbsolute } from "node:path";
import { z } from "zod";
import { mcpServerName } from "@/lib/domain/mcp";

const MAX_AGENTS = 50;
const RESERVED_NAMES = ["spawn", "fork"];

const common = {
  /** Starts without approval or confinement. */
  trusted: z.boolean().default(false),
  disabled: z.boolean().default(false),
  description: z.string().max(500).optional(),
  env: z.record(z.string(), z.string()).default({}),
  /** Further files and folders that it can read while it is confined. */
  readable: z.array(z.string().refine(isAbsolute, "must be an absolute path")).default([]),
  startSeconds: z.number().positive().max(600).default(30),
};
const command = z.string({ error: "must name a program" }).min(1, "must name a program");
const args = z.array(z.string());
const model = z.string().max(200);

const entry = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("acp"), ...common, command, args: args.default([]) }),
  z.strictObject({
    type: z.literal("dsh"),
    ...common,
    command: command.default("dsh"),
    args: args.default(["--profile", "sdk"]),
    provider: z.string().default("deepseek-official"),
    model: model.default("deepseek-v4-flash"),
  }),
  z.strictObject({
    type: z.literal("codex"),
    ...common,
    command: command.optional(),
    model: model.optional(),
    config: z.record(z.string(), z.json()).default({}),
  }),
  z.strictObject({
    type: z.literal("claude-code"),
    ...common,
    command: command.optional(),
    model: model.optional(),
  }),
]);
export type ExternalAgentConfig = z.infer<typeof entry>;
export type AgentConfigOf<Type extends ExternalAgentConfig["type"]> = Extract<
  ExternalAgentConfig,
  { type: Type }
>;

/** The `externalAgents` of skein.json. */
export const externalAgentConfigs = z
  .record(
    mcpServerName.refine((name) => !RESERVED_NAMES.includes(name)),
    entry,
    {
      error: ({ code }) =>
        code === "invalid_key"
          ? 'a name must be at most 24 letters and digits, joined by single - or _, and not "spawn" or "fork"'
          : undefined,
    },
  )
  .refine((all) => Object.keys(all).length <= MAX_AGENTS, `at most ${MAX_AGENTS}`)
  .default({});

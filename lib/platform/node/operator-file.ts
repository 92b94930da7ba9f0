import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import {
  MAX_MCP_NAME_CHARS,
  MAX_MCP_SERVERS,
  mcpHeaders,
  mcpServerName,
  serviceUrl,
} from "@/lib/domain/mcp";
import { parseInput } from "@/lib/domain/requests";
import { errorMessage, Problem } from "@/lib/util/problem";
import { externalAgentConfigs } from "./external/config";

const entry = {
  /** Needs no approval. */
  trusted: z.boolean().default(false),
  disabled: z.boolean().default(false),
};

const program = {
  command: z.string({ error: "must name a program" }).min(1, "must name a program"),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).default({}),
  cwd: z.string().optional(),
};

/** Other clients' keys. None of them withholds anything, so it is safe to pass over them. */
const IGNORED_KEYS = new Set([
  "alwaysAllow",
  "autoApprove",
  "description",
  "timeout",
  "transportType",
  "trust",
]);

/** The usual form leaves the type out. */
function normalizeServer(given: unknown): object {
  const fields = Object.entries(Object(given) as object).filter(([key]) => !IGNORED_KEYS.has(key));
  return { type: "url" in Object(given) ? "http" : "stdio", ...Object.fromEntries(fields) };
}

/** Other clients take any name, such as `github.com/acme/wiki`. Ours go into the names of tools. */
function normalizeName(name: string): string {
  if (mcpServerName.safeParse(name).success) return name;
  const words: string[] = name.match(/[a-z\d]+(-[a-z\d]+)*/gi) ?? [];
  while (words.length > 1 && words.join("_").length > MAX_MCP_NAME_CHARS) words.shift();
  return words.join("_").slice(0, MAX_MCP_NAME_CHARS).replace(/-$/, "");
}

function normalizeNames<Server>(
  given: Record<string, Server>,
  context: z.RefinementCtx,
): Record<string, Server> {
  const servers = new Map<string, Server>();
  for (const [name, server] of Object.entries(given)) {
    const own = normalizeName(name);
    if (own === "" || servers.has(own)) {
      const message = own
        ? `another server is also called "${own}" here`
        : "a name must hold a letter or digit";
      context.addIssue({ code: "custom", path: [name], message });
    }
    servers.set(own, server);
  }
  return Object.fromEntries(servers);
}

const mcpServer = z.preprocess(
  normalizeServer,
  z.discriminatedUnion("type", [
    z.strictObject({ type: z.literal("stdio"), ...entry, ...program }),
    z.strictObject({
      type: z.literal(["http", "streamable-http", "streamableHttp"]),
      ...entry,
      url: serviceUrl,
      headers: mcpHeaders.default({}),
    }),
  ]),
);

/** A new section of the file is a new field here. */
const operatorFile = z.strictObject({
  mcpServers: z
    .record(z.string(), mcpServer)
    .refine((all) => Object.keys(all).length <= MAX_MCP_SERVERS, `at most ${MAX_MCP_SERVERS}`)
    .transform(normalizeNames)
    .default({}),
  externalAgents: externalAgentConfigs,
});
export type OperatorFile = z.infer<typeof operatorFile>;

/** `skein.json`: the programs that the server may start. Throws a Problem that names the field. */
export function readOperatorFile(dataFolder: string): OperatorFile {
  const file = join(dataFolder, "skein.json");
  try {
    const text = existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : "";
    return parseInput(operatorFile, JSON.parse(text.trim() ? text : "{}"));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw new Problem(400, `${file}: ${errorMessage(error)}`);
    // The parser quotes the text, which holds secrets.
    const where = / at position \d+/.exec(error.message)?.[0] ?? "";
    throw new Problem(
      400,
      `${file} is not valid JSON${where}. JSON allows no comments and no trailing commas.`,
    );
  }
}

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { MAX_MCP_SERVERS, mcpHeaders, mcpServerName, serviceUrl } from "@/lib/domain/mcp";
import { messageOf, Problem } from "@/lib/domain/problem";
import { parseInput } from "@/lib/domain/requests";
import { externalEntries } from "./external/entry";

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

const mcpServer = z.preprocess(
  // The usual form leaves the type out.
  (given) => ({ type: "url" in Object(given) ? "http" : "stdio", ...(Object(given) as object) }),
  z.discriminatedUnion("type", [
    z.strictObject({ type: z.literal("stdio"), ...entry, ...program }),
    z.strictObject({
      type: z.literal(["http", "streamable-http"]),
      ...entry,
      url: serviceUrl,
      headers: mcpHeaders.default({}),
    }),
  ]),
);

/** A new section of the file is a new field here. */
const operatorFile = z.strictObject({
  mcpServers: z
    .record(mcpServerName, mcpServer, {
      error: ({ code }) =>
        code === "invalid_key"
          ? "a name must be at most 24 letters and digits, joined by single - or _"
          : undefined,
    })
    .refine((all) => Object.keys(all).length <= MAX_MCP_SERVERS, `at most ${MAX_MCP_SERVERS}`)
    .default({}),
  externalAgents: externalEntries,
});
export type OperatorFile = z.infer<typeof operatorFile>;

/** `skein.json`: the programs that the server may start. Throws a Problem that names the field. */
export function readOperatorFile(dataFolder: string): OperatorFile {
  const file = join(dataFolder, "skein.json");
  try {
    const text = existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : "";
    return parseInput(operatorFile, JSON.parse(text.trim() ? text : "{}"));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw new Problem(400, `${file}: ${messageOf(error)}`);
    // The parser quotes the text, which holds secrets.
    const where = / at position \d+/.exec(error.message)?.[0] ?? "";
    throw new Problem(400, `${file} is not valid JSON${where}.`);
  }
}

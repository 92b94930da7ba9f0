import { z } from "zod";
import { boundedText, httpUrl } from "./input-fields";
import type { Versioned } from "./resource";
import { expectedVersion } from "./resource-requests";

export const MAX_MCP_SERVERS = 20;
export const MAX_MCP_NAME_CHARS = 24;
const MAX_HEADERS = 20;

/** It begins the names of the server's tools, so it is short and holds no underscore pair. */
export const mcpServerName = boundedText(MAX_MCP_NAME_CHARS).regex(
  /^[a-z\d]+([_-][a-z\d]+)*$/i,
  "must be letters and digits, joined by single - or _",
);

export const serviceUrl = httpUrl("must start with http:// or https://").transform(
  (url) => url.origin + url.pathname + url.search,
);

export const mcpHeaders = z
  .record(
    z.string().regex(/^[\w!#$%&'*+.^`|~-]{1,100}$/),
    z
      .string()
      .trim()
      .regex(/^[ -~]{0,8000}$/, "must be at most 8,000 characters of printable ASCII"),
    { error: "must be header names, such as Authorization, with their values" },
  )
  .refine((headers) => Object.keys(headers).length <= MAX_HEADERS, `at most ${MAX_HEADERS}`);

export const mcpServerInput = z.strictObject({
  url: serviceUrl,
  /** Absent keeps the stored ones, if the address is the same. */
  headers: mcpHeaders.optional(),
  version: expectedVersion,
});
export type McpServerInput = z.infer<typeof mcpServerInput>;

export interface McpToolSummary {
  /** As models see it, and as `delegate` takes it. */
  name: string;
  description: string;
  readOnly: boolean;
}

/** A server as admins see it. */
export interface McpServerView extends Versioned {
  name: string;
  /** The browser cannot change or remove what the operator has named. */
  source: "browser" | "operator";
  transport: "http" | "stdio";
  /** Only of those added in the browser. */
  url?: string;
  headerNames: string[];
  /** Its tools need no approval. */
  trusted: boolean;
  /** How the latest attempt to reach it went. */
  status: "connecting" | "ready" | "failed";
  error: string | null;
  tools: McpToolSummary[];
  /** Tools that it lists beyond the limits, which are not offered. */
  leftOut: number;
}

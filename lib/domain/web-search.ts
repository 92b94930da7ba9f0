import { z } from "zod";
import { serviceUrl, type McpServerView } from "./mcp";
import { apiKey } from "./models";
import type { Versioned } from "./resource";
import { expectedVersion } from "./resource-requests";

export const searchEndpointInput = z.strictObject({
  kind: z.enum(["searxng", "brave"]),
  url: serviceUrl,
  /** Absent keeps the stored key, if the address is the same. Empty means no key. */
  apiKey: apiKey.optional(),
  version: expectedVersion,
});
export type SearchEndpointInput = z.infer<typeof searchEndpointInput>;

export interface SearchEndpointView extends Pick<SearchEndpointInput, "kind" | "url">, Versioned {
  hasKey: boolean;
}

export interface WebSearchResult {
  title: string;
  url: string;
  snippet: string;
}

export interface ToolSettings {
  search: {
    endpoint: SearchEndpointView | null;
    /** Whether the default model's provider searches by itself, as it does without an endpoint. */
    byProvider: boolean;
  };
  mcpServers: McpServerView[];
}

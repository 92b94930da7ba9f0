import { authorize } from "@/lib/access/policy";
import type { McpServerInput, McpToolSummary } from "@/lib/domain/mcp";
import type { Principal } from "@/lib/domain/principal";
import type { SearchEndpointInput, WebSearchResult, ToolSettings } from "@/lib/domain/web-search";
import type { Models } from "@/lib/models/model";
import type { McpServers } from "@/lib/tools/mcp/servers";
import type { WebSearch } from "@/lib/tools/web/web-search";

const TEST_QUERY = "wikipedia";

/** What an admin can do about web search and MCP servers. */
export interface ToolAdmin {
  settings(): ToolSettings;
  saveSearch(input: SearchEndpointInput): Promise<ToolSettings>;
  removeSearch(version?: number): Promise<void>;
  testSearch(input: SearchEndpointInput): Promise<WebSearchResult[]>;
  saveServer(name: string, input: McpServerInput): Promise<ToolSettings>;
  removeServer(name: string, version?: number): Promise<void>;
  testServer(name: string, input: McpServerInput): Promise<McpToolSummary[]>;
  /** Lists a saved server's tools again. */
  checkServer(name: string): Promise<ToolSettings>;
}

/** The function that it returns refuses anyone who may not manage settings. */
export function createToolAdmin(
  { search, mcp }: { search: WebSearch; mcp: McpServers },
  models: Models,
): (principal: Principal) => ToolAdmin {
  function settings(): ToolSettings {
    const model = models.defaultModel();
    const byProvider = model !== null && models.hasWebSearch(model);
    return { search: { endpoint: search.view(), byProvider }, mcpServers: mcp.views() };
  }

  return (principal) => {
    authorize(principal, { action: "manage-settings" });
    return {
      settings,
      saveSearch: (input) => search.save(principal, input).then(settings),
      removeSearch: (version) => search.remove(principal, version),
      testSearch: (input) => search.search(input, TEST_QUERY),
      saveServer: (name, input) => mcp.save(principal, name, input).then(settings),
      removeServer: (name, version) => mcp.remove(principal, name, version),
      testServer: (name, input) => mcp.test(name, input),
      checkServer: (name) => mcp.check(name).then(settings),
    };
  };
}

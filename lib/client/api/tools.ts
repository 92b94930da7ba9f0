import { useMutation, useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { McpServerInput, McpToolSummary } from "@/lib/domain/mcp";
import type { SearchEndpointInput, WebSearchResult, ToolSettings } from "@/lib/domain/web-search";
import { request } from "./http";
import { createMutationHook, type Mutation } from "./mutation";

export type NamedMcpServer = McpServerInput & { name: string };

const TOOLS = { queryKey: ["tools"] };
const CONNECTING_POLL_MS = 500;
const IDLE_POLL_MS = 10_000;

export function useToolSettings(): UseQueryResult<ToolSettings> {
  return useQuery({
    ...TOOLS,
    queryFn: () => request("GET /tools"),
    refetchInterval: ({ state }) =>
      state.data?.mcpServers.some(({ status }) => status === "connecting")
        ? CONNECTING_POLL_MS
        : IDLE_POLL_MS,
  });
}

const useChange = createMutationHook(TOOLS.queryKey, "onSuccess");

export function useSaveWebSearch(): Mutation<SearchEndpointInput> {
  return useChange((body) => request("PUT /tools/search", { body }));
}

export function useRemoveWebSearch(): Mutation {
  return useChange(() => request("DELETE /tools/search"));
}

export function useTestWebSearch(): Mutation<SearchEndpointInput, { results: WebSearchResult[] }> {
  return useMutation({ mutationFn: (body) => request("POST /tools/search/test", { body }) });
}

export function useSaveMcpServer(): Mutation<NamedMcpServer> {
  return useChange(({ name, ...body }) =>
    request("PUT /tools/mcp/{name}", { params: { name }, body }),
  );
}

export function useRemoveMcpServer(name: string): Mutation {
  return useChange(() => request("DELETE /tools/mcp/{name}", { params: { name } }));
}

export function useCheckMcpServer(name: string): Mutation {
  return useChange(() => request("POST /tools/mcp/{name}/check", { params: { name } }));
}

export function useTestMcpServer(): Mutation<NamedMcpServer, { tools: McpToolSummary[] }> {
  return useMutation({
    mutationFn: ({ name, ...body }) =>
      request("POST /tools/mcp/{name}/test", { params: { name }, body }),
  });
}

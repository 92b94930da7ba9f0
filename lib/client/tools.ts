import { useMutation, useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { McpServerInput, McpToolSummary } from "@/lib/domain/mcp";
import type { SearchEndpointInput, SearchResult, ToolSettings } from "@/lib/domain/web-search";
import { changeHookFor, type Action } from "./action";
import { request } from "./http";

export type NamedServer = McpServerInput & { name: string };

const TOOLS = { queryKey: ["tools"] };
const WHILE_CONNECTING_MS = 500;
const AT_REST_MS = 10_000;

const serverPath = (name: string): string => `/tools/mcp/${encodeURIComponent(name)}`;

export function useToolSettings(): UseQueryResult<ToolSettings> {
  return useQuery({
    ...TOOLS,
    queryFn: () => request<ToolSettings>("GET", "/tools"),
    refetchInterval: ({ state }) =>
      state.data?.mcpServers.some(({ status }) => status === "connecting")
        ? WHILE_CONNECTING_MS
        : AT_REST_MS,
  });
}

const useChange = changeHookFor(TOOLS.queryKey, "onSuccess");

export function useSaveSearch(): Action<SearchEndpointInput> {
  return useChange((input) => request("PUT", "/tools/search", input));
}

export function useRemoveSearch(): Action {
  return useChange(() => request("DELETE", "/tools/search"));
}

export function useTestSearch(): Action<SearchEndpointInput, { results: SearchResult[] }> {
  return useMutation({ mutationFn: (input) => request("POST", "/tools/search/test", input) });
}

export function useSaveServer(): Action<NamedServer> {
  return useChange(({ name, ...input }) => request("PUT", serverPath(name), input));
}

export function useRemoveServer(name: string): Action {
  return useChange(() => request("DELETE", serverPath(name)));
}

export function useCheckServer(name: string): Action {
  return useChange(() => request("POST", `${serverPath(name)}/check`));
}

export function useTestServer(): Action<NamedServer, { tools: McpToolSummary[] }> {
  return useMutation({
    mutationFn: ({ name, ...input }) => request("POST", `${serverPath(name)}/test`, input),
  });
}

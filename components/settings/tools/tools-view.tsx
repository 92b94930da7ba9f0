"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ErrorMessage } from "@/components/ui/callout";
import { Skeleton } from "@/components/ui/skeleton";
import { resourceQuery } from "@/lib/client/api/resource";
import { McpServers } from "./mcp-servers";
import { WebSearch } from "./web-search";

const CONNECTING_POLL_MS = 500;
const IDLE_POLL_MS = 10_000;

export function ToolsView({ startsPrograms }: { startsPrograms: boolean }): ReactNode {
  const { data: settings, error } = useQuery({
    ...resourceQuery("GET /tools"),
    refetchInterval: ({ state }) =>
      state.data?.mcpServers.some(({ status }) => status === "connecting")
        ? CONNECTING_POLL_MS
        : IDLE_POLL_MS,
  });
  return (
    <>
      <ErrorMessage error={error} />
      {!settings && !error && <Skeleton label="Loading tools" bars={["h-16", "h-16"]} />}
      {settings && <WebSearch {...settings.search} />}
      {settings && <McpServers servers={settings.mcpServers} startsPrograms={startsPrograms} />}
    </>
  );
}

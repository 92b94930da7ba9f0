"use client";

import type { ReactNode } from "react";
import { ErrorMessage } from "@/components/ui/callout";
import { Skeleton } from "@/components/ui/skeleton";
import { useToolSettings } from "@/lib/client/api/tools";
import { McpServers } from "./mcp-servers";
import { WebSearch } from "./web-search";

export function ToolsView({ startsPrograms }: { startsPrograms: boolean }): ReactNode {
  const { data: settings, error } = useToolSettings();
  return (
    <>
      <ErrorMessage error={error} />
      {!settings && !error && <Skeleton label="Loading tools" bars={["h-16", "h-16"]} />}
      {settings && <WebSearch {...settings.search} />}
      {settings && <McpServers servers={settings.mcpServers} startsPrograms={startsPrograms} />}
    </>
  );
}

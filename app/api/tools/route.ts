import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import type { ToolSettings } from "@/lib/domain/web-search";

export const GET = route(
  { summary: "Read the settings for web search and MCP", answer: json<ToolSettings>() },
  ({ skein, principal }) => skein.toolAdmin(principal).settings(),
);

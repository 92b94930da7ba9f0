import { route } from "@/app/api/_http/handler";

export const GET = route(
  { summary: "Read the settings for web search and MCP", answer: "toolSettings" },
  ({ skein, principal }) => skein.toolAdmin(principal).settings(),
);

import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { versionQuery } from "@/lib/domain/resource-requests";
import { searchEndpointInput, type ToolSettings } from "@/lib/domain/web-search";

export const PUT = route(
  { summary: "Save the search endpoint", body: searchEndpointInput, answer: json<ToolSettings>() },
  ({ skein, principal, body }) => skein.toolAdmin(principal).saveSearch(body),
);

export const DELETE = route(
  { summary: "Remove the search endpoint", query: versionQuery },
  ({ skein, principal, query }) => skein.toolAdmin(principal).removeSearch(query.version),
);

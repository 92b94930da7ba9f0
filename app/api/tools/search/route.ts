import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { searchEndpointInput, type ToolSettings } from "@/lib/domain/web-search";

export const PUT = route(
  { summary: "Save the search endpoint", body: searchEndpointInput, answer: json<ToolSettings>() },
  ({ skein, principal, body }) => skein.toolAdmin(principal).saveSearch(body),
);

export const DELETE = route({ summary: "Remove the search endpoint" }, ({ skein, principal }) =>
  skein.toolAdmin(principal).removeSearch(),
);

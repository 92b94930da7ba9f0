import { route } from "@/app/api/_http/handler";
import { change } from "@/app/api/tools/change";
import { searchEndpointInput } from "@/lib/domain/web-search";

export const PUT = route(
  { summary: "Save the search endpoint", body: searchEndpointInput, answer: "toolSettings" },
  ({ body, ...call }) => change(call, "tools/search", "saved", (admin) => admin.saveSearch(body)),
);

export const DELETE = route({ summary: "Remove the search endpoint" }, async (call) => {
  await change(call, "tools/search", "removed", (admin) => admin.removeSearch());
});

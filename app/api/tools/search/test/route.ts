import { route } from "@/app/api/_http/handler";
import { searchEndpointInput } from "@/lib/domain/web-search";

export const POST = route(
  {
    summary: "Test a search endpoint without saving it",
    body: searchEndpointInput,
    answer: "searchResults",
  },
  async ({ skein, principal, body }) => ({
    results: await skein.toolAdmin(principal).testSearch(body),
  }),
);

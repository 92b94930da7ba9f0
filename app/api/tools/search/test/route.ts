import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { searchEndpointInput, type WebSearchResult } from "@/lib/domain/web-search";

export const POST = route(
  {
    summary: "Test a search endpoint without saving it",
    body: searchEndpointInput,
    answer: json<{ results: WebSearchResult[] }>(),
  },
  async ({ skein, principal, body }) => ({
    results: await skein.toolAdmin(principal).testSearch(body),
  }),
);

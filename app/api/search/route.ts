import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { searchRequest } from "@/lib/domain/requests";
import type { SearchHitPage } from "@/lib/domain/search";

export const GET = route(
  { summary: "Search messages", query: searchRequest, answer: json<SearchHitPage>() },
  ({ skein, principal, query }) => skein.search.hits(principal, query),
);

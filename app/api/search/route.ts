import { route } from "@/app/api/_http/handler";
import { searchRequest } from "@/lib/domain/requests";

export const GET = route(
  { summary: "Search messages", query: searchRequest, answer: "hitPage" },
  ({ skein, principal, query }) => skein.search.hits(principal, query),
);

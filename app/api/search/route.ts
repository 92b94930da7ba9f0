import { route } from "@/app/api/_http/handler";
import { hitQuery } from "@/lib/domain/requests";

export const GET = route(
  { summary: "Search messages", query: hitQuery, answer: "hitPage" },
  ({ skein, principal, query }) => skein.search.hits(principal, query),
);

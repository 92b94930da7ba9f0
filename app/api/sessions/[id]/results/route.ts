import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { readRoute } from "@/app/api/_http/handler";

export const GET = readRoute(
  { summary: "List the descendants' latest results", params: SESSION_PARAMS, answer: "results" },
  ({ skein, principal, params }) => skein.outcomes.results(principal, params.id),
);

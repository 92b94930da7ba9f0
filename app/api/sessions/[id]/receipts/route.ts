import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { readRoute } from "@/app/api/_http/handler";

export const GET = readRoute(
  {
    summary: "List when each result was finished, delivered and read",
    params: SESSION_PARAMS,
    answer: "receipts",
  },
  ({ skein, principal, params }) => skein.outcomes.receipts(principal, params.id),
);

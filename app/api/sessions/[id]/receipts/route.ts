import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { readRoute } from "@/app/api/_http/handler";
import type { Receipt } from "@/lib/domain/receipts";

export const GET = readRoute(
  {
    summary: "List when each result was finished, delivered and read",
    params: SESSION_PARAMS,
    answer: json<{ receipts: Receipt[] }>(),
  },
  ({ skein, principal, params }) => skein.outcomes.receipts(principal, params.id),
);

import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { readRoute } from "@/app/api/_http/handler";
import type { OddOnes } from "@/lib/domain/odd-ones";

export const GET = readRoute(
  {
    summary: "List the descendants that most deserve a look",
    params: SESSION_PARAMS,
    answer: json<OddOnes>(),
  },
  ({ skein, principal, params }) => skein.oddOnes.find(principal, params.id),
);

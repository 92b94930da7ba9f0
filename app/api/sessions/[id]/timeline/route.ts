import { z } from "zod";
import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { readRoute } from "@/app/api/_http/handler";
import type { Timeline } from "@/lib/domain/timeline";

const since = z.coerce.number().int().min(0).default(0);

export const GET = readRoute(
  {
    summary: "Read when a session and its descendants did what",
    params: SESSION_PARAMS,
    query: z.object({ since: since.describe("The `at` of an earlier answer, to get only news.") }),
    answer: json<Timeline>(),
  },
  ({ skein, principal, params, query }) => skein.timelines.read(principal, params.id, query.since),
);

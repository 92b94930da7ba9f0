import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { route, type ApiRoute } from "@/app/api/_http/handler";
import type { BulkAction } from "@/lib/domain/bulk-actions";
import { bulkActionRequest } from "@/lib/domain/requests";

export function bulkActionRoute(action: BulkAction, summary: string): ApiRoute {
  return route(
    { summary, params: SESSION_PARAMS, body: bulkActionRequest, answer: "bulkActionOutcome" },
    ({ skein, principal, params, body }) =>
      skein.outcomes.applyBulkAction(principal, params.id, action, body.activationIds),
  );
}

import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { route, type ApiRoute } from "@/app/api/_http/handler";
import type { BulkAction, BulkActionOutcome } from "@/lib/domain/bulk-actions";
import { bulkActionRequest } from "@/lib/domain/requests";

const TERMS = {
  params: SESSION_PARAMS,
  body: bulkActionRequest,
  answer: json<BulkActionOutcome>(),
};

export function bulkActionRoute(
  action: BulkAction,
  summary: string,
): ApiRoute<typeof TERMS & { summary: string }> {
  return route({ summary, ...TERMS }, ({ skein, principal, params, body }) =>
    skein.outcomes.applyBulkAction(principal, params.id, action, body.activationIds),
  );
}

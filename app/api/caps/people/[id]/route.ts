import { route } from "@/app/api/_http/handler";
import { capInput } from "@/lib/domain/cap-requests";
import { versionQuery } from "@/lib/domain/resource-requests";

const PARAMS = { id: "The person's id, or `operator` for the operator's key." };

export const PUT = route(
  { summary: "Set a person's daily cap", params: PARAMS, body: capInput },
  ({ skein, principal, params, body }) =>
    skein.spendingCaps.setForPerson(principal, params.id, body),
);

export const DELETE = route(
  { summary: "Put a person back on the default daily cap", params: PARAMS, query: versionQuery },
  ({ skein, principal, params, query }) =>
    skein.spendingCaps.resetForPerson(principal, params.id, query.version),
);

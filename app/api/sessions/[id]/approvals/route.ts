import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { approvalChanges } from "@/lib/domain/requests";

export const PATCH = route(
  {
    summary: "Change the approval mode, or forget a standing answer",
    params: SESSION_PARAMS,
    body: approvalChanges,
  },
  ({ skein, principal, params, body }) => skein.approvals.change(principal, params.id, body),
);

import { WORKFLOW_PARAMS } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";

export const DELETE = route(
  { summary: "Delete a saved workflow", params: WORKFLOW_PARAMS },
  ({ skein, principal, params }) => skein.savedWorkflows.remove(principal, params.id),
);

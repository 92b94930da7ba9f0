import { WORKFLOW } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";

export const DELETE = route(
  { summary: "Delete a saved workflow", params: WORKFLOW },
  ({ skein, principal, params }) => skein.engine.savedWorkflows.remove(principal, params.id),
);

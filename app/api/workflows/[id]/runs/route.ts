import { WORKFLOW_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { newWorkflowRun } from "@/lib/domain/workflow-requests";

export const POST = route(
  {
    summary: "Run a saved workflow",
    params: WORKFLOW_PARAMS,
    body: newWorkflowRun,
    status: 202,
    answer: json<{ sessionId: string }>(),
  },
  ({ skein, principal, params, body }) => skein.savedWorkflows.run(principal, params.id, body),
);

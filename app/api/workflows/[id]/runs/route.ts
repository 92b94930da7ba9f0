import { WORKFLOW_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { newWorkflowRun } from "@/lib/domain/workflow-requests";

export const POST = route(
  {
    summary: "Run a saved workflow",
    params: WORKFLOW_PARAMS,
    body: newWorkflowRun,
    status: 202,
    resumable: true,
    answer: json<{ sessionId: string }>(),
  },
  ({ skein, principal, params, body, requestId }) =>
    skein.savedWorkflows.run(principal, params.id, body, requestId),
);

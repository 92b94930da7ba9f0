import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { newWorkflowRun } from "@/lib/domain/workflow-requests";

export const POST = route<{ id: string }>(async ({ skein, principal, params, request }) => {
  const run = await readBody(request, newWorkflowRun);
  const started = await skein.engine.savedWorkflows.run(principal, params.id, run);
  return Response.json(started, { status: 202 });
});

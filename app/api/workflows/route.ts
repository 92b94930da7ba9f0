import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { newSavedWorkflow } from "@/lib/domain/workflow-requests";

export const GET = route(async ({ skein, principal }) =>
  Response.json({ workflows: await skein.engine.savedWorkflows.list(principal) }),
);

export const POST = route(async ({ skein, principal, request }) => {
  const workflow = await readBody(request, newSavedWorkflow);
  return Response.json(await skein.engine.savedWorkflows.save(principal, workflow), {
    status: 201,
  });
});

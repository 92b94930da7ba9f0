import { route } from "@/app/api/_http/handler";

export const DELETE = route<{ id: string }>(async ({ skein, principal, params }) => {
  await skein.engine.savedWorkflows.remove(principal, params.id);
  return new Response(null, { status: 204 });
});

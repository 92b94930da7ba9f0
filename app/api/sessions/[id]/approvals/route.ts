import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { approvalChanges } from "@/lib/domain/requests";

export const PATCH = route<{ id: string }>(async ({ skein, principal, request, params }) => {
  const changes = await readBody(request, approvalChanges);
  await skein.engine.approvals.change(principal, params.id, changes);
  return new Response(null, { status: 204 });
});

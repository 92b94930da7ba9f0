import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { roleChoice } from "@/lib/domain/accounts";

export const PATCH = route<{ id: string }>(async ({ skein, principal, request, params }) => {
  const { role } = await readBody(request, roleChoice);
  return Response.json(await skein.accounts.people.changeRole(principal, params.id, role));
});

export const DELETE = route<{ id: string }>(async ({ skein, principal, params }) => {
  await skein.accounts.people.remove(principal, params.id);
  return new Response(null, { status: 204 });
});

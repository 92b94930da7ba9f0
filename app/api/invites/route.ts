import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { roleChoice } from "@/lib/domain/accounts";

export const GET = route(async ({ skein, principal }) =>
  Response.json({ invites: await skein.accounts.invites.list(principal) }),
);

export const POST = route(async ({ skein, principal, request }) => {
  const { role } = await readBody(request, roleChoice);
  return Response.json(await skein.accounts.invites.create(principal, role), { status: 201 });
});

import { openRoute, route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { newAccount } from "@/lib/domain/accounts";

export const POST = openRoute<{ token: string }>(async ({ skein, request, params }) => {
  const account = await readBody(request, newAccount);
  const { person, headers } = await skein.accounts.invites.accept(
    params.token,
    account,
    request.headers,
  );
  return Response.json(person, { status: 201, headers });
});

/** Here the segment is the invitation's id: its token is shown only once. */
export const DELETE = route<{ token: string }>(async ({ skein, principal, params }) => {
  await skein.accounts.invites.revoke(principal, params.token);
  return new Response(null, { status: 204 });
});

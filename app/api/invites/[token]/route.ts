import { json } from "@/app/api/_http/contract";
import { publicRoute, route } from "@/app/api/_http/handler";
import { newAccount } from "@/lib/domain/accounts";
import type { Person } from "@/lib/domain/principal";

export const POST = publicRoute(
  {
    summary: "Accept an invitation",
    params: { token: "The token in the invitation's link." },
    body: newAccount,
    status: 201,
    answer: json<Person>(),
  },
  async ({ skein, request, params, body, signIn }) =>
    signIn(await skein.accounts.invites.accept(params.token, body, request.headers)),
);

export const DELETE = route(
  {
    summary: "Revoke an invitation",
    params: { token: "The invitation's id, since its token is shown only once." },
  },
  ({ skein, principal, params }) => skein.accounts.invites.revoke(principal, params.token),
);

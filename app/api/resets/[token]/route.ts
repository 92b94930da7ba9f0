import { json } from "@/app/api/_http/contract";
import { publicRoute } from "@/app/api/_http/handler";
import { passwordReset } from "@/lib/domain/accounts";
import type { Person } from "@/lib/domain/principal";

export const POST = publicRoute(
  {
    summary: "Set a new password",
    params: { token: "The token in the reset link." },
    body: passwordReset,
    answer: json<Person>(),
  },
  async ({ skein, request, params, body, signIn }) =>
    signIn(await skein.accounts.passwords.reset(params.token, body.password, request.headers)),
);

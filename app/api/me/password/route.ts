import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { passwordChange } from "@/lib/domain/accounts";
import type { Person } from "@/lib/domain/principal";

export const POST = route(
  { summary: "Change your password", body: passwordChange, answer: json<Person>() },
  async ({ skein, principal, request, body, signIn }) =>
    signIn(await skein.accounts.passwords.change(principal, body, request.headers)),
);

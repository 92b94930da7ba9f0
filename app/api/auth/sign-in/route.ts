import { json } from "@/app/api/_http/contract";
import { publicRoute } from "@/app/api/_http/handler";
import { credentials } from "@/lib/domain/accounts";
import type { Person } from "@/lib/domain/principal";

export const POST = publicRoute(
  { summary: "Sign in", body: credentials, answer: json<Person>() },
  async ({ skein, request, body, signIn }) =>
    signIn(await skein.accounts.passwords.signIn(body, request.headers)),
);

import { openRoute } from "@/app/api/_http/handler";
import { credentials } from "@/lib/domain/accounts";

export const POST = openRoute(
  { summary: "Sign in", body: credentials, answer: "person" },
  async ({ skein, request, body, answerWith }) => {
    const { person, headers } = await skein.accounts.passwords.signIn(body, request.headers);
    answerWith(headers);
    return person;
  },
);

import { route } from "@/app/api/_http/handler";
import { passwordChange } from "@/lib/domain/accounts";

export const POST = route(
  { summary: "Change your password", body: passwordChange, answer: "person" },
  async ({ skein, principal, request, body, answerWith }) => {
    const { person, headers } = await skein.accounts.passwords.change(
      principal,
      body,
      request.headers,
    );
    answerWith(headers);
    return person;
  },
);

import { openRoute } from "@/app/api/_http/handler";
import { passwordReset } from "@/lib/domain/accounts";

export const POST = openRoute(
  {
    summary: "Set a new password",
    params: { token: "The token in the reset link." },
    body: passwordReset,
    answer: "person",
  },
  async ({ skein, request, params, body, answerWith }) => {
    const { person, headers } = await skein.accounts.passwords.reset(
      params.token,
      body.password,
      request.headers,
    );
    answerWith(headers);
    return person;
  },
);

import { publicRoute } from "@/app/api/_http/handler";
import { passwordReset } from "@/lib/domain/accounts";

export const POST = publicRoute(
  {
    summary: "Set a new password",
    params: { token: "The token in the reset link." },
    body: passwordReset,
    answer: "person",
  },
  async ({ skein, request, params, body, setHeaders }) => {
    const { person, headers } = await skein.accounts.passwords.reset(
      params.token,
      body.password,
      request.headers,
    );
    setHeaders(headers);
    return person;
  },
);

import { route } from "@/app/api/_http/handler";
import { passwordChange } from "@/lib/domain/accounts";

export const POST = route(
  { summary: "Change your password", body: passwordChange, answer: "person" },
  async ({ skein, principal, request, body, setHeaders }) => {
    const { person, headers } = await skein.accounts.passwords.change(
      principal,
      body,
      request.headers,
    );
    setHeaders(headers);
    return person;
  },
);

import { publicRoute } from "@/app/api/_http/handler";
import { credentials } from "@/lib/domain/accounts";

export const POST = publicRoute(
  { summary: "Sign in", body: credentials, answer: "person" },
  async ({ skein, request, body, setHeaders }) => {
    const { person, headers } = await skein.accounts.passwords.signIn(body, request.headers);
    setHeaders(headers);
    return person;
  },
);

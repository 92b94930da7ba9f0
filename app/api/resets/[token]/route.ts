import { openRoute } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { passwordReset } from "@/lib/domain/accounts";

export const POST = openRoute<{ token: string }>(async ({ skein, request, params }) => {
  const { password } = await readBody(request, passwordReset);
  const { person, headers } = await skein.accounts.passwords.reset(
    params.token,
    password,
    request.headers,
  );
  return Response.json(person, { headers });
});

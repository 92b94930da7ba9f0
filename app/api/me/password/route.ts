import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { passwordChange } from "@/lib/domain/accounts";

export const POST = route(async ({ skein, principal, request }) => {
  const change = await readBody(request, passwordChange);
  const { person, headers } = await skein.accounts.passwords.change(
    principal,
    change,
    request.headers,
  );
  return Response.json(person, { headers });
});

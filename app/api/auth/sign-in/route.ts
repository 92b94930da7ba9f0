import { openRoute } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { credentials } from "@/lib/domain/accounts";

export const POST = openRoute(async ({ skein, request }) => {
  const given = await readBody(request, credentials);
  const { person, headers } = await skein.accounts.passwords.signIn(given, request.headers);
  return Response.json(person, { headers });
});

import { openRoute } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { credentials } from "@/lib/domain/accounts";

export const POST = openRoute(async ({ skein, request }) => {
  const { person, headers } = await skein.accounts.signIn(await readBody(request, credentials));
  return Response.json(person, { headers });
});

import { openRoute } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { setupRequest } from "@/lib/domain/accounts";

export const POST = openRoute(async ({ skein, request }) => {
  const { person, headers } = await skein.accounts.setUp(await readBody(request, setupRequest));
  return Response.json(person, { status: 201, headers });
});

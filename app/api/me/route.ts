import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { naming } from "@/lib/domain/accounts";

export const GET = route(({ principal }) => Response.json(principal));

export const PATCH = route(async ({ skein, principal, request }) => {
  const { name } = await readBody(request, naming);
  return Response.json(await skein.accounts.people.rename(principal, name));
});

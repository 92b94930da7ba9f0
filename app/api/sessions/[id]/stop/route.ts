import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { stopRequest } from "@/lib/domain/requests";

export const POST = route<{ id: string }>(async ({ skein, principal, request, params }) => {
  const { scope } = await readBody(request, stopRequest);
  return Response.json(await skein.engine.sessions.stop(principal, params.id, scope));
});

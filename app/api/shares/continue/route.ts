import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { Problem } from "@/lib/domain/problem";
import { continuation, DEAD_LINK } from "@/lib/domain/shares";

export const POST = route(async ({ skein, principal, request }) => {
  const { token, sessionId } = await readBody(request, continuation);
  const link = await skein.links.open(token, () => Promise.resolve(principal));
  if (!link) throw new Problem(404, DEAD_LINK);
  const chat = await skein.engine.shares.continueAs(principal, link, sessionId ?? link.sessionId);
  return Response.json(chat, { status: 201 });
});

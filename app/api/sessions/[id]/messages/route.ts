import { readRoute, route } from "@/app/api/_http/handler";
import { readBody, readQuery } from "@/app/api/_http/input";
import { messageQuery, newMessage } from "@/lib/domain/requests";

export const GET = readRoute<{ id: string }>(async ({ skein, principal, request, params }) => {
  const query = readQuery(request, messageQuery);
  return Response.json(await skein.engine.sessions.messages(principal, params.id, query));
});

export const POST = route<{ id: string }>(async ({ skein, principal, request, params }) => {
  const message = await readBody(request, newMessage);
  const accepted = await skein.attachments.send(principal, params.id, message);
  return Response.json(accepted, { status: 202 });
});

import { readRoute, route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { chatChanges } from "@/lib/domain/requests";
import { countOf } from "@/lib/domain/text";

export const GET = readRoute<{ id: string }>(async ({ skein, principal, params }) =>
  Response.json(await skein.engine.sessions.get(principal, params.id)),
);

export const PATCH = route<{ id: string }>(async ({ skein, principal, request, params }) => {
  const changes = await readBody(request, chatChanges);
  const chat = await skein.engine.sessions.update(principal, params.id, changes);
  if (changes.visibility || changes.memberIds) {
    const others = countOf(chat.memberIds.length, "other person", "other people");
    const detail = chat.visibility === "team" ? "the whole team" : `its owner and ${others}`;
    await skein.audit.record(principal, { action: "chat.access-changed", target: chat.id, detail });
  }
  return Response.json(chat);
});

export const DELETE = route<{ id: string }>(async ({ skein, principal, params }) => {
  await skein.engine.sessions.remove(principal, params.id);
  await skein.audit.record(principal, { action: "chat.deleted", target: params.id });
  return new Response(null, { status: 204 });
});

import { route } from "@/app/api/_http/handler";
import { readBody, readQuery } from "@/app/api/_http/input";
import { chatQuery, newChat } from "@/lib/domain/requests";

export const GET = route(async ({ skein, principal, request }) => {
  const query = readQuery(request, chatQuery);
  const found = query.q ? await skein.search.chatIds(principal, query) : undefined;
  return Response.json(await skein.engine.sessions.listChats(principal, query, found));
});

export const POST = route(async ({ skein, principal, request }) => {
  const chat = await readBody(request, newChat);
  return Response.json(await skein.engine.sessions.createChat(principal, chat), { status: 201 });
});

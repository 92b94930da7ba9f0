import { readRoute, route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { newChild } from "@/lib/domain/requests";

export const GET = readRoute<{ id: string }>(async ({ skein, principal, params }) =>
  Response.json(await skein.engine.sessions.children(principal, params.id)),
);

export const POST = route<{ id: string }>(async ({ skein, principal, request, params }) => {
  const wanted = await readBody(request, newChild);
  const child = await skein.engine.sessions.startChild(principal, params.id, wanted);
  return Response.json(child, { status: 201 });
});

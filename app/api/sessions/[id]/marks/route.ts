import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { markChanges } from "@/lib/domain/requests";

export const PATCH = route<{ id: string }>(async ({ skein, principal, request, params }) => {
  const changes = await readBody(request, markChanges);
  return Response.json(await skein.engine.chatList.mark(principal, params.id, changes));
});

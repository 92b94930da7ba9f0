import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { connectionInput } from "@/lib/domain/models";

export const PUT = route<{ name: string }>(async ({ skein, principal, request, params }) => {
  const input = await readBody(request, connectionInput);
  return Response.json(await skein.models.save(principal, params.name, input));
});

export const DELETE = route<{ name: string }>(async ({ skein, principal, params }) => {
  await skein.models.remove(principal, params.name);
  return new Response(null, { status: 204 });
});

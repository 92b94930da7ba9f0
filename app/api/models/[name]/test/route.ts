import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { connectionInput } from "@/lib/domain/models";

export const POST = route<{ name: string }>(async ({ skein, principal, request, params }) => {
  const input = await readBody(request, connectionInput);
  return Response.json(await skein.models.test(principal, params.name, input));
});

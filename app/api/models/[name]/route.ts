import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { connectionInput } from "@/lib/domain/models";

export const PUT = route<{ name: string }>(async ({ skein, principal, request, params }) => {
  const input = await readBody(request, connectionInput);
  const settings = await skein.models.save(principal, params.name, input);
  await skein.audit.record(principal, {
    action: "settings.changed",
    target: `models/${params.name}`,
    detail: "saved",
  });
  return Response.json(settings);
});

export const DELETE = route<{ name: string }>(async ({ skein, principal, params }) => {
  await skein.models.remove(principal, params.name);
  await skein.audit.record(principal, {
    action: "settings.changed",
    target: `models/${params.name}`,
    detail: "removed",
  });
  return new Response(null, { status: 204 });
});

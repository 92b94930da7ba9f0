import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { modelDefaults } from "@/lib/domain/models";

export const GET = route(({ skein, principal }) => Response.json(skein.models.settings(principal)));

export const PATCH = route(async ({ skein, principal, request }) => {
  const settings = await skein.models.setDefaults(
    principal,
    await readBody(request, modelDefaults),
  );
  await skein.audit.record(principal, {
    action: "settings.changed",
    target: "default models",
    detail: "saved",
  });
  return Response.json(settings);
});

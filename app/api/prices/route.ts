import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { modelOverride } from "@/lib/domain/models";

export const GET = route(({ skein, principal }) => Response.json(skein.models.facts(principal)));

export const PUT = route(async ({ skein, principal, request }) => {
  const override = await readBody(request, modelOverride);
  const facts = await skein.models.override(principal, override);
  await skein.audit.record(principal, {
    action: "settings.changed",
    target: `prices/${override.model}`,
    detail: "saved",
  });
  return Response.json(facts);
});

import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { sharingSettings } from "@/lib/domain/shares";

export const GET = route(async ({ skein }) => Response.json(await skein.engine.shares.settings()));

export const PUT = route(async ({ skein, principal, request }) => {
  const settings = await readBody(request, sharingSettings);
  await skein.engine.shares.changeSettings(principal, settings);
  const detail = settings.publicLinks ? "on" : "off";
  await skein.audit.record(principal, {
    action: "settings.changed",
    target: "public links",
    detail,
  });
  return Response.json(settings);
});

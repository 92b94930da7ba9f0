import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { newShare, type ShareList } from "@/lib/domain/shares";

export const GET = route<{ id: string }>(async ({ skein, principal, params }) => {
  const { engine, links, url } = skein;
  const rows = await engine.shares.list(principal, params.id);
  const shares = await Promise.all(rows.map((row) => links.describe(row)));
  const settings = await engine.shares.settings();
  return Response.json({ shares, address: url, ...settings } satisfies ShareList);
});

export const POST = route<{ id: string }>(async ({ skein, principal, request, params }) => {
  const terms = await readBody(request, newShare);
  const share = await skein.files.share(principal, params.id, terms);
  const detail = [terms.audience, terms.detail, terms.live ? "live" : "frozen"].join(", ");
  await skein.audit.record(principal, { action: "share.created", target: params.id, detail });
  return Response.json(await skein.links.describe(share), { status: 201 });
});

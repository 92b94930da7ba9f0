import { route, type RouteHandler } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { strokeRequest } from "@/lib/domain/requests";
import type { Stroke } from "@/lib/domain/strokes";

export function strokeRoute(stroke: Stroke): RouteHandler<{ id: string }> {
  return route<{ id: string }>(async ({ skein, principal, request, params }) => {
    const { activationIds } = await readBody(request, strokeRequest);
    const { outcomes } = skein.engine;
    return Response.json(await outcomes.strike(principal, params.id, stroke, activationIds));
  });
}

import { SESSION } from "@/app/api/_http/contract";
import { route, type Route } from "@/app/api/_http/handler";
import { strokeRequest } from "@/lib/domain/requests";
import type { Stroke } from "@/lib/domain/strokes";

export function strokeRoute(stroke: Stroke, summary: string): Route {
  return route(
    { summary, params: SESSION, body: strokeRequest, answer: "strokeOutcome" },
    ({ skein, principal, params, body }) =>
      skein.engine.outcomes.strike(principal, params.id, stroke, body.activationIds),
  );
}

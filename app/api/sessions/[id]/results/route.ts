import { readRoute } from "@/app/api/_http/handler";

export const GET = readRoute<{ id: string }>(async ({ skein, principal, params }) =>
  Response.json(await skein.engine.outcomes.results(principal, params.id)),
);

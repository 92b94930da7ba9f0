import { route } from "@/app/api/_http/handler";

export const GET = route<{ id: string; step: string }>(async ({ skein, principal, params }) =>
  Response.json(await skein.engine.steps.read(principal, params.id, params.step)),
);

import { route } from "@/app/api/_http/handler";

export const GET = route<{ id: string }>(async ({ skein, principal, params }) =>
  Response.json(await skein.engine.sessions.recipe(principal, params.id)),
);

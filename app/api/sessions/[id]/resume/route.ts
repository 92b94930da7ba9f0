import { route } from "@/app/api/_http/handler";

export const POST = route<{ id: string }>(async ({ skein, principal, params }) =>
  Response.json(await skein.engine.sessions.resume(principal, params.id)),
);

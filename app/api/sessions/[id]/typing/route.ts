import { route } from "@/app/api/_http/handler";

export const POST = route<{ id: string }>(async ({ skein, principal, params }) => {
  await skein.engine.sessions.noteTyping(principal, params.id);
  return new Response(null, { status: 204 });
});

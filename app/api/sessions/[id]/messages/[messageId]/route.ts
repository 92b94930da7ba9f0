import { route } from "@/app/api/_http/handler";

export const DELETE = route<{ id: string; messageId: string }>(
  async ({ skein, principal, params }) => {
    await skein.engine.sessions.withdraw(principal, params.id, params.messageId);
    return new Response(null, { status: 204 });
  },
);

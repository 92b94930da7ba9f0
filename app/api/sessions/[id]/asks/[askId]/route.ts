import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { newAnswer } from "@/lib/domain/requests";

export const POST = route<{ id: string; askId: string }>(
  async ({ skein, principal, request, params }) => {
    const answer = await readBody(request, newAnswer);
    await skein.engine.approvals.answer(principal, params.id, params.askId, answer);
    return new Response(null, { status: 204 });
  },
);

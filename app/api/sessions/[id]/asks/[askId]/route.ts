import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { newAnswer } from "@/lib/domain/requests";

export const POST = route<{ id: string; askId: string }>(
  async ({ skein, principal, request, params }) => {
    const answer = await readBody(request, newAnswer);
    const { kind } = await skein.engine.approvals.answer(
      principal,
      params.id,
      params.askId,
      answer,
    );
    if (kind === "approval") {
      const detail = `${answer.allow ? "allowed" : "refused"}${answer.reach === "once" ? "" : " for the whole chat"}`;
      await skein.audit.record(principal, {
        action: "approval.decided",
        target: params.id,
        detail,
      });
    }
    return new Response(null, { status: 204 });
  },
);

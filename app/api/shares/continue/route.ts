import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import type { Session } from "@/lib/domain/session";
import { continueShareRequest, DEAD_LINK_MESSAGE } from "@/lib/domain/shares";
import { Problem } from "@/lib/util/problem";

export const POST = route(
  {
    summary: "Continue a shared session as a chat of your own",
    body: continueShareRequest,
    status: 201,
    resumable: true,
    answer: json<Session>(),
  },
  async ({ skein, principal, body, requestId }) => {
    const link = await skein.shareTokens.open(body.token, () => Promise.resolve(principal));
    if (!link) throw new Problem(404, DEAD_LINK_MESSAGE);
    return skein.shares.continueAsChat(
      principal,
      link,
      body.sessionId ?? link.sessionId,
      requestId,
    );
  },
);

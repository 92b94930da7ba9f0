import { route } from "@/app/api/_http/handler";
import { Problem } from "@/lib/domain/problem";
import { continuation, DEAD_LINK } from "@/lib/domain/shares";

export const POST = route(
  {
    summary: "Continue a shared session as a chat of your own",
    body: continuation,
    status: 201,
    answer: "session",
  },
  async ({ skein, principal, body }) => {
    const link = await skein.links.open(body.token, () => Promise.resolve(principal));
    if (!link) throw new Problem(404, DEAD_LINK);
    return skein.engine.shares.continueAs(principal, link, body.sessionId ?? link.sessionId);
  },
);

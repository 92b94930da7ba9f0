import { CHAT, SESSION } from "@/app/api/_http/contract";
import { readRoute, route } from "@/app/api/_http/handler";
import { chatChanges } from "@/lib/domain/requests";
import { countOf } from "@/lib/domain/text";

export const GET = readRoute(
  { summary: "Read a session", params: SESSION, answer: "session" },
  ({ skein, principal, params }) => skein.engine.sessions.get(principal, params.id),
);

export const PATCH = route(
  { summary: "Change a chat's settings", params: CHAT, body: chatChanges, answer: "session" },
  async ({ skein, principal, params, body }) => {
    const chat = await skein.engine.sessions.update(principal, params.id, body);
    if (body.visibility || body.memberIds) {
      const others = countOf(chat.memberIds.length, "other person", "other people");
      const detail = chat.visibility === "team" ? "the whole team" : `its owner and ${others}`;
      await skein.audit.record(principal, {
        action: "chat.access-changed",
        target: chat.id,
        detail,
      });
    }
    return chat;
  },
);

export const DELETE = route(
  { summary: "Delete a chat and its tree", params: CHAT },
  async ({ skein, principal, params }) => {
    await skein.engine.sessions.remove(principal, params.id);
    await skein.audit.record(principal, { action: "chat.deleted", target: params.id });
  },
);

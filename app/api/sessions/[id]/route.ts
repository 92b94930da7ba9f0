import { CHAT_PARAMS, SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { readRoute, route } from "@/app/api/_http/handler";
import { chatUpdate } from "@/lib/domain/requests";
import type { Session } from "@/lib/domain/session";

export const GET = readRoute(
  { summary: "Read a session", params: SESSION_PARAMS, answer: json<Session>() },
  ({ skein, principal, params }) => skein.sessions.get(principal, params.id),
);

export const PATCH = route(
  {
    summary: "Change a chat's settings",
    params: CHAT_PARAMS,
    body: chatUpdate,
    answer: json<Session>(),
  },
  ({ skein, principal, params, body }) => skein.chats.update(principal, params.id, body),
);

export const DELETE = route(
  { summary: "Delete a chat and its tree", params: CHAT_PARAMS },
  ({ skein, principal, params }) => skein.chats.remove(principal, params.id),
);

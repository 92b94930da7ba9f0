import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { readRoute, route } from "@/app/api/_http/handler";
import type { MessagePage } from "@/lib/domain/message";
import { messageQuery, newMessage } from "@/lib/domain/requests";

export const GET = readRoute(
  {
    summary: "Read a page of messages",
    params: SESSION_PARAMS,
    query: messageQuery,
    answer: json<MessagePage>(),
  },
  ({ skein, principal, params, query }) => skein.sessions.messages(principal, params.id, query),
);

export const POST = route(
  {
    summary: "Send a message",
    params: SESSION_PARAMS,
    body: newMessage,
    status: 202,
    resumable: true,
    answer: json<{ id: string }>(),
  },
  ({ skein, principal, params, body, requestId }) =>
    skein.sessions.send(principal, params.id, { id: requestId, ...body }),
);

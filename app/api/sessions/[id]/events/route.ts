import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { eventStream } from "@/app/api/_http/event-stream";
import { readRoute } from "@/app/api/_http/handler";
import type { LiveEvent } from "@/lib/domain/events";

export const GET = readRoute(
  { summary: "Follow a session and its tree", params: SESSION_PARAMS, events: json<LiveEvent>() },
  async (call) => {
    const { skein, principal, params } = call;
    const { sessions } = skein;
    const events = await sessions.watch(principal, params.id);
    return eventStream(call, events, () => sessions.get(principal, params.id));
  },
);

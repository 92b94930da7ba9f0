import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { eventStream } from "@/app/api/_http/event-stream";
import { readRoute } from "@/app/api/_http/handler";

export const GET = readRoute(
  { summary: "Follow a session and its tree", params: SESSION_PARAMS, events: "liveEvent" },
  async (call) => {
    const { skein, principal, params } = call;
    const { sessions } = skein;
    const events = await sessions.watch(principal, params.id);
    return eventStream(call, events, () => sessions.get(principal, params.id));
  },
);

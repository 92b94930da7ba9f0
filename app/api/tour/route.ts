import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import type { Session } from "@/lib/domain/session";
import { TOUR_MODEL } from "@/lib/domain/tour";

export const POST = route(
  { summary: "Start the scripted tour", status: 201, resumable: true, answer: json<Session>() },
  async ({ skein, principal, requestId }) => {
    const { chats, sessions } = skein;
    const chat = { title: "A scripted tour", model: TOUR_MODEL };
    const { id } = await chats.create(principal, chat, { id: requestId });
    await sessions.send(principal, id, { id: requestId, text: "Show me how Skein works." });
    return sessions.get(principal, id);
  },
);

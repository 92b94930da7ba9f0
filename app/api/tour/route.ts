import { route } from "@/app/api/_http/handler";
import { TOUR_MODEL } from "@/lib/domain/tour";

export const POST = route(async ({ skein, principal }) => {
  const { sessions } = skein.engine;
  const chat = { title: "A scripted tour", model: TOUR_MODEL };
  const { id } = await sessions.createChat(principal, chat);
  await sessions.send(principal, id, { text: "Show me how Skein works." });
  return Response.json(await sessions.get(principal, id), { status: 201 });
});

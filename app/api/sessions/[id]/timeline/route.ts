import { z } from "zod";
import { readRoute } from "@/app/api/_http/handler";
import { readQuery } from "@/app/api/_http/input";

const timelineQuery = z.object({ since: z.coerce.number().int().min(0).default(0) });

export const GET = readRoute<{ id: string }>(async ({ skein, principal, request, params }) => {
  const { since } = readQuery(request, timelineQuery);
  return Response.json(await skein.engine.timelines.read(principal, params.id, since));
});

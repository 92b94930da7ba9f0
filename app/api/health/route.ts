import { json } from "@/app/api/_http/contract";
import { publicRoute } from "@/app/api/_http/handler";

export const GET = publicRoute(
  { summary: "Check that the server is ready", answer: json<{ status: "ok" }>() },
  () => ({ status: "ok" as const }),
);

import { openRoute } from "@/app/api/_http/handler";

export const GET = openRoute(
  { summary: "Check that the server is ready", answer: "health" },
  () => ({ status: "ok" as const }),
);

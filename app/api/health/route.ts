import { publicRoute } from "@/app/api/_http/handler";

export const GET = publicRoute(
  { summary: "Check that the server is ready", answer: "health" },
  () => ({ status: "ok" as const }),
);

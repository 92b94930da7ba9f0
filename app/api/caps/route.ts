import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import type { CapList } from "@/lib/domain/caps";

export const GET = route(
  { summary: "List the spending caps, with what has been spent", answer: json<CapList>() },
  ({ skein, principal }) => skein.spendingCaps.list(principal),
);

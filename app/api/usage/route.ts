import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { usageQuery } from "@/lib/domain/models";
import type { UsageReport } from "@/lib/domain/usage";

export const GET = route(
  { summary: "Read the team's usage", query: usageQuery, answer: json<UsageReport>() },
  ({ skein, principal, query }) => skein.usage.read(principal, query.days),
);

import { route } from "@/app/api/_http/handler";
import { usageQuery } from "@/lib/domain/models";

export const GET = route(
  { summary: "Read the team's usage", query: usageQuery, answer: "usageReport" },
  ({ skein, principal, query }) => skein.usage.read(principal, query.days),
);

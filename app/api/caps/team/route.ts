import { route } from "@/app/api/_http/handler";
import { capInput } from "@/lib/domain/cap-requests";
import { versionQuery } from "@/lib/domain/resource-requests";

export const PUT = route(
  { summary: "Set the team's monthly cap", body: capInput },
  ({ skein, principal, body }) => skein.spendingCaps.setForTeam(principal, body),
);

export const DELETE = route(
  { summary: "Remove the team's monthly cap", query: versionQuery },
  ({ skein, principal, query }) => skein.spendingCaps.removeForTeam(principal, query.version),
);

import { route } from "@/app/api/_http/handler";
import { auditQuery } from "@/lib/domain/accounts";

export const GET = route(
  { summary: "Read the audit log", query: auditQuery, answer: "auditPage" },
  ({ skein, principal, query }) => skein.audit.read(principal, query),
);

import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { auditQuery } from "@/lib/domain/accounts";
import type { AuditPage } from "@/lib/domain/audit";

export const GET = route(
  { summary: "Read the audit log", query: auditQuery, answer: json<AuditPage>() },
  ({ skein, principal, query }) => skein.audit.read(principal, query),
);

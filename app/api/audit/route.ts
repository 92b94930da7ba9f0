import { route } from "@/app/api/_http/handler";
import { readQuery } from "@/app/api/_http/input";
import { auditQuery } from "@/lib/domain/accounts";

export const GET = route(async ({ skein, principal, request }) =>
  Response.json(await skein.audit.read(principal, readQuery(request, auditQuery))),
);

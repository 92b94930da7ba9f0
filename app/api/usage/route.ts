import { route } from "@/app/api/_http/handler";
import { readQuery } from "@/app/api/_http/input";
import { usageQuery } from "@/lib/domain/models";

export const GET = route(async ({ skein, principal, request }) =>
  Response.json(await skein.usage.read(principal, readQuery(request, usageQuery).days)),
);

import { route } from "@/app/api/_http/handler";
import { readQuery } from "@/app/api/_http/input";
import { hitQuery } from "@/lib/domain/requests";

export const GET = route(async ({ skein, principal, request }) =>
  Response.json(await skein.search.hits(principal, readQuery(request, hitQuery))),
);

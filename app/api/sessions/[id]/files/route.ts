import { fileRoute } from "@/app/api/_http/download";

export const GET = fileRoute(async ({ skein, principal, params, query }) =>
  Response.json(await skein.files.list(principal, params.id, query.path)),
);

import { route } from "@/app/api/_http/handler";

export const GET = route(({ skein, principal }) =>
  Response.json(skein.toolAdmin(principal).settings()),
);

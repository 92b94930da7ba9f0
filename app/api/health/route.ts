import { openRoute } from "@/app/api/_http/handler";

export const GET = openRoute(() => Response.json({ status: "ok" }));

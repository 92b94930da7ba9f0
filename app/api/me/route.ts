import { route } from "@/app/api/_http/handler";

export const GET = route(({ principal }) => Response.json(principal));

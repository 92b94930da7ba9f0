import { openRoute } from "@/app/api/_http/handler";
import { singleSignOn } from "../provider";

export const GET = openRoute(({ skein, request }) => singleSignOn(skein).finish(request));

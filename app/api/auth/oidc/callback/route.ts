import { openRoute } from "@/app/api/_http/handler";
import { singleSignOn } from "@/app/api/auth/oidc/provider";

export const GET = openRoute(
  { summary: "Finish single sign-on", status: 303, serves: [] },
  ({ skein, request }) => singleSignOn(skein).finish(request),
);

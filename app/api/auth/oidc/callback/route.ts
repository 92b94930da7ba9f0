import { publicRoute } from "@/app/api/_http/handler";
import { requireSingleSignOn } from "@/app/api/auth/oidc/provider";

export const GET = publicRoute(
  { summary: "Finish single sign-on", status: 303, serves: [] },
  ({ skein, request }) => requireSingleSignOn(skein).finish(request),
);

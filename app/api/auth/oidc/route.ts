import { publicRoute } from "@/app/api/_http/handler";
import { requireSingleSignOn } from "@/app/api/auth/oidc/provider";
import { safeRedirectPath } from "@/lib/client/browser/hrefs";
import { ssoQuery } from "@/lib/domain/accounts";

export const GET = publicRoute(
  { summary: "Begin single sign-on", query: ssoQuery, status: 303, serves: [] },
  ({ skein, query }) =>
    requireSingleSignOn(skein).start({ next: safeRedirectPath(query.next), invite: query.invite }),
);

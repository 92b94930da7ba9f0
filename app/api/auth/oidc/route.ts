import { openRoute } from "@/app/api/_http/handler";
import { singleSignOn } from "@/app/api/auth/oidc/provider";
import { localPath } from "@/lib/client/addresses";
import { ssoQuery } from "@/lib/domain/accounts";

export const GET = openRoute(
  { summary: "Begin single sign-on", query: ssoQuery, status: 303, serves: [] },
  ({ skein, query }) =>
    singleSignOn(skein).start({ next: localPath(query.next), invite: query.invite }),
);

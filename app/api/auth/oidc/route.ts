import { openRoute } from "@/app/api/_http/handler";
import { readQuery } from "@/app/api/_http/input";
import { localPath } from "@/lib/client/addresses";
import { ssoQuery } from "@/lib/domain/accounts";
import { singleSignOn } from "./provider";

export const GET = openRoute(({ skein, request }) => {
  const { next, invite } = readQuery(request, ssoQuery);
  return singleSignOn(skein).start({ next: localPath(next), invite });
});

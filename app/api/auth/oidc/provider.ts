import type { SingleSignOn } from "@/lib/accounts/single-sign-on";
import type { Skein } from "@/lib/host/current-skein";
import { Problem } from "@/lib/util/problem";

export function requireSingleSignOn({ accounts }: Skein): SingleSignOn {
  if (!accounts.sso) throw new Problem(404, "Single sign-on is not set up on this server.");
  return accounts.sso;
}

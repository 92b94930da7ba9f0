import type { SingleSignOn } from "@/lib/access/single-sign-on";
import { Problem } from "@/lib/domain/problem";
import type { Skein } from "@/lib/host/current";

export function singleSignOn({ accounts }: Skein): SingleSignOn {
  if (!accounts.sso) throw new Problem(404, "Single sign-on is not set up on this server.");
  return accounts.sso;
}

import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import { signInHref } from "@/lib/client/browser/hrefs";
import type { Principal } from "@/lib/domain/principal";
import { currentSkein } from "@/lib/host/current-skein";

/** Looked up once for a request, however many layouts and pages ask. */
export const findPrincipal = cache(async (): Promise<Principal | null> => {
  const requestHeaders = await headers();
  return (await currentSkein()).accounts.identify(requestHeaders);
});

/** Every page asks for itself, because a layout is not run again when the page changes. */
export async function requirePrincipal(returnTo: string): Promise<Principal> {
  return (await findPrincipal()) ?? redirect(signInHref(returnTo));
}

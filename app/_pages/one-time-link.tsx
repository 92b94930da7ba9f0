import { headers } from "next/headers";
import type { ReactNode } from "react";
import { InvalidAccountLink } from "@/components/account/auth-forms";
import type { Accounts } from "@/lib/accounts/accounts";
import { currentSkein } from "@/lib/host/current-skein";
import { isProblem } from "@/lib/util/problem";

export interface OneTimeLinkPageProps {
  params: Promise<{ token: string }>;
}

/** The page behind a one-time link, or why there is none. Looking does not use the link up. */
export async function renderOneTimeLinkPage(
  draw: (accounts: Accounts, requestHeaders: Headers) => Promise<ReactNode>,
): Promise<ReactNode> {
  const requestHeaders = await headers();
  return draw((await currentSkein()).accounts, requestHeaders).catch((error: unknown) => {
    if (!isProblem(error) || error.status >= 500) throw error;
    return <InvalidAccountLink why={error.message} />;
  });
}

import { headers } from "next/headers";
import type { ReactNode } from "react";
import { DeadLink } from "@/components/account/entry";
import type { Accounts } from "@/lib/access/accounts";
import { isProblem } from "@/lib/domain/problem";
import { currentSkein } from "@/lib/host/current";

export interface LinkPageProps {
  params: Promise<{ token: string }>;
}

/** The page behind a one-time link, or why there is none. Looking does not use the link up. */
export async function linkPage(
  draw: (accounts: Accounts, requestHeaders: Headers) => Promise<ReactNode>,
): Promise<ReactNode> {
  const requestHeaders = await headers();
  return draw((await currentSkein()).accounts, requestHeaders).catch((error: unknown) => {
    if (!isProblem(error) || error.status >= 500) throw error;
    return <DeadLink why={error.message} />;
  });
}

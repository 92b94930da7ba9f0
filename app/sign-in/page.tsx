import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { findPrincipal } from "@/app/_pages/principal";
import { SignInForm, SetupRequired } from "@/components/account/auth-forms";
import { safeRedirectPath } from "@/lib/client/browser/hrefs";
import { isSsoRefusal } from "@/lib/domain/single-sign-on";
import { currentSkein } from "@/lib/host/current-skein";

export const metadata: Metadata = { title: "Sign in" };

interface Props {
  searchParams: Promise<Partial<Record<"next" | "refused", string | string[]>>>;
}

export default async function SignInPage({ searchParams }: Props): Promise<ReactNode> {
  const query = await searchParams;
  const destination = safeRedirectPath(query.next);
  const refused = isSsoRefusal(query.refused) ? query.refused : undefined;
  // A refusal is shown even to someone who is signed in: going on could only bring them back here.
  if (!refused && (await findPrincipal())) redirect(destination);
  const { accounts } = await currentSkein();
  if (!refused && (await accounts.isEmpty())) return <SetupRequired />;
  return <SignInForm destination={destination} provider={accounts.sso?.name} refused={refused} />;
}

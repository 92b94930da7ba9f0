import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { findPrincipal } from "@/app/_pages/principal";
import { SignInForm, Unclaimed } from "@/components/account/entry";
import { localPath } from "@/lib/client/addresses";
import { currentSkein } from "@/lib/host/current";

export const metadata: Metadata = { title: "Sign in" };

interface Props {
  searchParams: Promise<{ next?: string | string[] }>;
}

export default async function SignInPage({ searchParams }: Props): Promise<ReactNode> {
  const destination = localPath((await searchParams).next);
  if (await findPrincipal()) redirect(destination);
  const { accounts } = await currentSkein();
  return (await accounts.isEmpty()) ? <Unclaimed /> : <SignInForm destination={destination} />;
}

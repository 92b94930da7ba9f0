import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { SetupForm, SetupRequired } from "@/components/account/auth-forms";
import { currentSkein } from "@/lib/host/current-skein";

export const metadata: Metadata = { title: "Set up" };

interface Props {
  searchParams: Promise<{ token?: string | string[] }>;
}

export default async function SetupPage({ searchParams }: Props): Promise<ReactNode> {
  const { token } = await searchParams;
  const { accounts } = await currentSkein();
  if (!(await accounts.needsSetup())) redirect("/sign-in");
  return typeof token === "string" ? <SetupForm token={token} /> : <SetupRequired />;
}

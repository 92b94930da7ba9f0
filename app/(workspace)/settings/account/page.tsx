import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requirePrincipal } from "@/app/_pages/principal";
import { ApiKeyList } from "@/components/settings/account/api-keys";
import { PasswordSection, ProfileSection } from "@/components/settings/account/profile";
import { currentSkein } from "@/lib/host/current-skein";

export const metadata: Metadata = { title: "Account" };

export default async function AccountPage(): Promise<ReactNode> {
  const principal = await requirePrincipal("/settings/account");
  if (principal.kind !== "person") notFound();
  const account = await (await currentSkein()).accounts.people.ownAccount(principal);
  return (
    <>
      <ProfileSection person={principal} email={account.email} />
      <PasswordSection {...account} />
      <ApiKeyList />
    </>
  );
}

import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requirePrincipal } from "@/app/_pages/principal";
import { Invitations } from "@/components/settings/people/invitations";
import { People } from "@/components/settings/people/people";
import { may } from "@/lib/access/policy";

export const metadata: Metadata = { title: "People" };

export default async function PeoplePage(): Promise<ReactNode> {
  const principal = await requirePrincipal("/settings/people");
  return (
    <>
      {may(principal, { action: "manage-people" }) && <Invitations />}
      <People />
    </>
  );
}

import type { Metadata } from "next";
import type { ReactNode } from "react";
import { renderOneTimeLinkPage, type OneTimeLinkPageProps } from "@/app/_pages/one-time-link";
import { findPrincipal } from "@/app/_pages/principal";
import { JoinForm } from "@/components/account/auth-forms";

export const metadata: Metadata = { title: "Join the team", robots: { index: false } };

export default async function InvitePage({ params }: OneTimeLinkPageProps): Promise<ReactNode> {
  const { token } = await params;
  const signedInAs = (await findPrincipal())?.name;
  return renderOneTimeLinkPage(async ({ invites, sso }, headers) => {
    const { role, invitedBy } = await invites.preview(token, headers);
    return (
      <JoinForm
        token={token}
        signedInAs={signedInAs}
        role={role}
        invitedBy={invitedBy}
        provider={sso?.name}
      />
    );
  });
}

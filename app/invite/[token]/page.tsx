import type { Metadata } from "next";
import type { ReactNode } from "react";
import { linkPage, type LinkPageProps } from "@/app/_pages/one-time-link";
import { JoinForm } from "@/components/account/entry";

export const metadata: Metadata = { title: "Join the team", robots: { index: false } };

export default async function InvitePage({ params }: LinkPageProps): Promise<ReactNode> {
  const { token } = await params;
  return linkPage(async ({ invites, sso }, headers) => {
    const { role, invitedBy } = await invites.preview(token, headers);
    return <JoinForm token={token} role={role} invitedBy={invitedBy} provider={sso?.name} />;
  });
}

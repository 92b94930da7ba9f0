import type { Metadata } from "next";
import type { ReactNode } from "react";
import { renderOneTimeLinkPage, type OneTimeLinkPageProps } from "@/app/_pages/one-time-link";
import { findPrincipal } from "@/app/_pages/principal";
import { ResetForm } from "@/components/account/auth-forms";

export const metadata: Metadata = { title: "Choose a new password", robots: { index: false } };

export default async function ResetPage({ params }: OneTimeLinkPageProps): Promise<ReactNode> {
  const { token } = await params;
  const signedInAs = (await findPrincipal())?.name;
  return renderOneTimeLinkPage(async ({ passwords }, headers) => (
    <ResetForm
      token={token}
      signedInAs={signedInAs}
      email={await passwords.previewReset(token, headers)}
    />
  ));
}

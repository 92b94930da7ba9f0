import type { Metadata } from "next";
import type { ReactNode } from "react";
import { linkPage, type LinkPageProps } from "@/app/_pages/one-time-link";
import { ResetForm } from "@/components/account/entry";

export const metadata: Metadata = { title: "Choose a new password", robots: { index: false } };

export default async function ResetPage({ params }: LinkPageProps): Promise<ReactNode> {
  const { token } = await params;
  return linkPage(async ({ passwords }, headers) => (
    <ResetForm token={token} email={await passwords.previewReset(token, headers)} />
  ));
}

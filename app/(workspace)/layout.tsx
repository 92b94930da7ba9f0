import type { ReactNode } from "react";
import { findPrincipal } from "@/app/_pages/principal";
import { QueryProvider } from "@/components/shell/query-provider";
import { Shell } from "@/components/shell/shell";
import { SignedIn } from "@/components/shell/signed-in";
import { currentSkein } from "@/lib/host/current-skein";

export default async function WorkspaceLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  const principal = await findPrincipal();
  // Only the page knows the address to come back to, so it is the page that redirects.
  if (!principal) return children;
  const { attachments } = await currentSkein();
  return (
    <SignedIn personId={principal.id}>
      <QueryProvider>
        <Shell principal={principal} maxUploadBytes={attachments.maxUploadBytes}>
          {children}
        </Shell>
      </QueryProvider>
    </SignedIn>
  );
}

"use client";

import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { EmptyPage } from "@/components/ui/empty-state";

export default function ErrorPage({ retry }: { retry: () => void }): ReactNode {
  return (
    <EmptyPage
      icon={TriangleAlert}
      title="This page could not be shown"
      text="Your chats are stored on the server, and work there does not depend on this page."
    >
      <Button onClick={() => retry()}>Try again</Button>
    </EmptyPage>
  );
}

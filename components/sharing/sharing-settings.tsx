"use client";

import type { ReactNode } from "react";
import { useShell } from "@/components/shell/shell-context";
import { ErrorMessage } from "@/components/ui/callout";
import { Section } from "@/components/ui/section";
import { Skeleton } from "@/components/ui/skeleton";
import { request } from "@/lib/client/api/http";
import { useChange, useResource } from "@/lib/client/api/resource";

export function SharingSettings(): ReactNode {
  const { canManage } = useShell();
  const { data: settings, error } = useResource("GET /sharing");
  const change = useChange((publicLinks: boolean) =>
    request("PUT /sharing", { body: { publicLinks, version: settings?.version } }),
  );
  return (
    <Section
      title="Share links"
      text="A chat's owner can share it, or one of its children, by a read-only link."
    >
      {!settings && !error && <Skeleton label="Loading the setting" bars={["h-16"]} />}
      {settings && (
        <label className="grid cursor-pointer grid-cols-[auto_1fr] gap-x-3 card px-4 py-3 font-medium">
          <input
            type="checkbox"
            checked={settings.publicLinks}
            disabled={!canManage}
            onChange={(event) => !change.isPending && change.mutate(event.target.checked)}
            className="mt-0.5 size-4"
          />
          Allow public links
          <span className="col-start-2 font-normal text-muted">
            They open with no account. While this is off, none can be made, and those that exist are
            suspended until it is on again. Links for the team are not affected.
          </span>
        </label>
      )}
      <ErrorMessage error={error ?? change.error} />
    </Section>
  );
}

"use client";

import { Link2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ROLES } from "@/components/account/roles";
import { ResourceSection } from "@/components/resources/resource-section";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { LoopbackWarning } from "@/components/ui/loopback-warning";
import { ListRow } from "@/components/ui/query-list";
import { request } from "@/lib/client/api/http";
import { useChange, useResource } from "@/lib/client/api/resource";
import { formatTime } from "@/lib/client/text/format";
import type { TeamRole } from "@/lib/domain/principal";
import { INVITE_DAYS } from "@/lib/domain/team";
import { OneTimeSecret } from "../one-time-secret";
import { RoleSelect } from "./role-select";

export function Invitations(): ReactNode {
  const [role, setRole] = useState<TeamRole>("member");
  const { data, error } = useResource("GET /invites");
  const invite = useChange((chosen: TeamRole) =>
    request("POST /invites", { body: { role: chosen } }),
  );
  const link = invite.data;
  const isGone = !error && data?.invites.every(({ id }) => id !== link?.id);
  return (
    <ResourceSection
      title="Invitations"
      text={`A link lets one person join within ${INVITE_DAYS} days. Skein sends no email, so pass it on yourself.`}
      label="Open invitations"
      items={data?.invites}
      error={error}
      empty="No invitations are open."
      nameOf={(open) => `the invitation for ${ROLES[open.role].asOne}`}
      row={(open, buttons) => (
        <ListRow
          key={open.id}
          title={`For ${ROLES[open.role].asOne}`}
          facts={`From ${open.invitedBy} · Expires ${formatTime(open.expiresAt)}`}
        >
          {buttons}
        </ListRow>
      )}
      removal={({ id }) => ({
        verb: "Revoke",
        what: "this invitation",
        text: "Its link stops working at once. This cannot be undone.",
        send: () => request("DELETE /invites/{token}", { params: { token: id } }),
      })}
    >
      <div className="flex flex-wrap items-center gap-2">
        <RoleSelect aria-label="Role to invite" value={role} onChange={setRole} />
        <Button variant="primary" disabled={invite.isPending} onClick={() => invite.mutate(role)}>
          <Link2 />
          Create invitation
        </Button>
        <p className="text-xs text-muted max-sm:w-full sm:ms-1">{ROLES[role].rights}</p>
      </div>
      <ErrorMessage error={invite.error} />
      {link && !isGone && (
        <>
          {" "}
          <OneTimeSecret
            label="Invitation link"
            secret={link.url}
            advice={`Whoever opens it joins as ${ROLES[invite.variables].asOne}.`}
          />
          <LoopbackWarning link={link.url} />
        </>
      )}
    </ResourceSection>
  );
}

"use client";

import { Link2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ROLES } from "@/components/account/roles";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { QueryList, ListRow } from "@/components/ui/query-list";
import { Section } from "@/components/ui/section";
import { useCreateInvite, useRemoveFromTeamList, useTeamList } from "@/lib/client/api/team";
import { formatTime } from "@/lib/client/text/format";
import type { TeamRole } from "@/lib/domain/principal";
import { INVITE_DAYS, type Invite } from "@/lib/domain/team";
import { OneTimeSecret } from "../one-time-secret";
import { RoleSelect } from "./role-select";

export function Invitations(): ReactNode {
  const [role, setRole] = useState<TeamRole>("member");
  const invites = useTeamList("invites");
  const invite = useCreateInvite();
  const link = invite.data;
  const isGone = invites.isSuccess && !invites.data.some(({ id }) => id === link?.id);
  return (
    <Section
      title="Invitations"
      text={`A link lets one person join within ${INVITE_DAYS} days. Skein sends no email, so pass it on yourself.`}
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
        <OneTimeSecret
          label="Invitation link"
          secret={link.url}
          advice={`Whoever opens it joins as ${ROLES[invite.variables].asOne}.`}
        />
      )}
      <QueryList label="Open invitations" query={invites} empty="No invitations are open.">
        {(open) => <Invitation key={open.id} {...open} />}
      </QueryList>
    </Section>
  );
}

function Invitation({ id, role, invitedBy, expiresAt }: Invite): ReactNode {
  const revoke = useRemoveFromTeamList("invites", id);
  return (
    <ListRow
      title={`For ${ROLES[role].asOne}`}
      facts={`From ${invitedBy} · Expires ${formatTime(expiresAt)}`}
      below={<ErrorMessage error={revoke.error} />}
    >
      <Button disabled={revoke.isPending} onClick={() => revoke.mutate()}>
        Revoke
      </Button>
    </ListRow>
  );
}

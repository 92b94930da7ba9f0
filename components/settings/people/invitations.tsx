"use client";

import { Link2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ROLES } from "@/components/account/roles";
import { Button } from "@/components/ui/button";
import { Refusal } from "@/components/ui/callout";
import { List, Row } from "@/components/ui/list";
import { Section } from "@/components/ui/section";
import { formatTime } from "@/lib/client/format";
import { useInvite, useRemoval, useTeamList } from "@/lib/client/team";
import type { TeamRole } from "@/lib/domain/principal";
import { INVITE_DAYS, type Invite } from "@/lib/domain/team";
import { ShownOnce } from "../shown-once";
import { RoleSelect } from "./role-select";

export function Invitations(): ReactNode {
  const [role, setRole] = useState<TeamRole>("member");
  const invites = useTeamList("invites");
  const invite = useInvite();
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
      <Refusal error={invite.error} />
      {link && !isGone && (
        <ShownOnce
          label="Invitation link"
          secret={link.url}
          advice={`Whoever opens it joins as ${ROLES[invite.variables].asOne}.`}
        />
      )}
      <List label="Open invitations" query={invites} empty="No invitations are open.">
        {(open) => <Invitation key={open.id} {...open} />}
      </List>
    </Section>
  );
}

function Invitation({ id, role, invitedBy, expiresAt }: Invite): ReactNode {
  const revoke = useRemoval("invites", id);
  return (
    <Row
      title={`For ${ROLES[role].asOne}`}
      facts={`From ${invitedBy} · Expires ${formatTime(expiresAt)}`}
      below={<Refusal error={revoke.error} />}
    >
      <Button disabled={revoke.isPending} onClick={() => revoke.mutate()}>
        Revoke
      </Button>
    </Row>
  );
}

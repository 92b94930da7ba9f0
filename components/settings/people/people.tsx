"use client";

import { Ellipsis, KeyRound, UserMinus } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { ROLES } from "@/components/account/roles";
import { useWorkspace } from "@/components/shell/workspace";
import { Badge } from "@/components/ui/badge";
import { IconButton } from "@/components/ui/button";
import { Refusal } from "@/components/ui/callout";
import { List, Row } from "@/components/ui/list";
import { Confirm, Menu, usePopup } from "@/components/ui/popups";
import { Section } from "@/components/ui/section";
import { useRemoval, useResetLink, useRoleChange, useTeamList } from "@/lib/client/team";
import type { TeamRole } from "@/lib/domain/principal";
import { RESET_HOURS, type Teammate } from "@/lib/domain/team";
import { ShownOnce } from "../shown-once";
import { RoleSelect } from "./role-select";

export function People(): ReactNode {
  const { canManage } = useWorkspace();
  const text = canManage
    ? "A change of role, or a removal, takes effect at once."
    : "Ask an admin to invite someone or to change a role.";
  return (
    <Section title="People" text={text}>
      <List label="People" query={useTeamList("people")}>
        {(person) =>
          canManage ? (
            <ManagedPerson key={person.id} {...person} />
          ) : (
            <Row key={person.id} title={<Name {...person} />}>
              <span className="pe-1 text-muted">{ROLES[person.role].name}</span>
            </Row>
          )
        }
      </List>
    </Section>
  );
}

function Name({ id, name }: Teammate): ReactNode {
  return (
    <>
      <bdi>{name}</bdi>
      {id === useWorkspace().principal.id && <Badge>You</Badge>}
    </>
  );
}

function ManagedPerson(person: Teammate): ReactNode {
  const { id, name, email, role } = person;
  const isSelf = id === useWorkspace().principal.id;
  const router = useRouter();
  const [trigger, menu] = usePopup("menu");
  const [removing, setRemoving] = useState(false);
  const remove = useRemoval("people", id);
  const reset = useResetLink(email);
  const change = useRoleChange(id);
  const changeRole = (next: TeamRole): void =>
    change.mutate(next, { onSuccess: () => isSelf && router.refresh() });
  const outcome = (
    <>
      <Refusal error={change.error ?? reset.error} />
      {reset.data && (
        <ShownOnce
          label="Reset link"
          secret={reset.data.url}
          advice={`For ${RESET_HOURS} hours, whoever opens it can set the password of ${email}.`}
        />
      )}
    </>
  );
  return (
    <Row title={<Name {...person} />} facts={email} below={outcome}>
      <RoleSelect
        aria-label={`Role of ${name}`}
        value={change.isPending ? change.variables : role}
        onChange={changeRole}
      />
      <IconButton icon={Ellipsis} label={`Options for ${name}`} {...trigger} />
      {menu && (
        <Menu
          {...menu}
          label={name}
          side="bottom"
          groups={[
            [
              { icon: KeyRound, name: "Create reset link", onSelect: () => reset.mutate() },
              { icon: UserMinus, name: "Remove from team", onSelect: () => setRemoving(true) },
            ],
          ]}
        />
      )}
      {removing && (
        <Confirm
          title="Remove this person?"
          text={`${name} is signed out at once, and their keys and links stop working. Their messages stay, and their chats stay open to whoever can see them now. This cannot be undone.`}
          verb="Remove"
          action={remove}
          onDone={() => isSelf && window.location.replace("/sign-in")}
          onClose={() => setRemoving(false)}
        />
      )}
    </Row>
  );
}

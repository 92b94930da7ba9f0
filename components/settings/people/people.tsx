"use client";

import { Ellipsis, KeyRound, UserMinus } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { ROLES } from "@/components/account/roles";
import { useShell } from "@/components/shell/shell-context";
import { Badge } from "@/components/ui/badge";
import { IconButton } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { Confirm, Menu, usePopup } from "@/components/ui/popups";
import { QueryList, ListRow } from "@/components/ui/query-list";
import { Section } from "@/components/ui/section";
import {
  useRemovePerson,
  useCreateResetLink,
  useChangeRole,
  usePeople,
} from "@/lib/client/api/team";
import type { TeamRole } from "@/lib/domain/principal";
import { RESET_HOURS, type Teammate } from "@/lib/domain/team";
import { OneTimeSecret } from "../one-time-secret";
import { RoleSelect } from "./role-select";

export function People(): ReactNode {
  const { canManage } = useShell();
  const text = canManage
    ? "A change of role, or a removal, takes effect at once."
    : "Ask an admin to invite someone or to change a role.";
  return (
    <Section title="People" text={text}>
      <QueryList label="People" query={usePeople()}>
        {(person) =>
          canManage ? (
            <ManagedPerson key={person.id} {...person} />
          ) : (
            <ListRow key={person.id} title={<Name {...person} />}>
              <span className="pe-1 text-muted">{ROLES[person.role].name}</span>
            </ListRow>
          )
        }
      </QueryList>
    </Section>
  );
}

function Name({ id, name }: Teammate): ReactNode {
  return (
    <>
      <bdi>{name}</bdi>
      {id === useShell().principal.id && <Badge>You</Badge>}
    </>
  );
}

function ManagedPerson(person: Teammate): ReactNode {
  const { id, name, email, role } = person;
  const isSelf = id === useShell().principal.id;
  const router = useRouter();
  const [trigger, menu] = usePopup("menu");
  const [removing, setRemoving] = useState(false);
  const remove = useRemovePerson(id);
  const reset = useCreateResetLink(email);
  const change = useChangeRole(id);
  const changeRole = (next: TeamRole): void =>
    change.mutate(next, { onSuccess: () => isSelf && router.refresh() });
  const outcome = (
    <>
      <ErrorMessage error={change.error ?? reset.error} />
      {reset.data && (
        <OneTimeSecret
          label="Reset link"
          secret={reset.data.url}
          advice={`For ${RESET_HOURS} hours, whoever opens it can set the password of ${email}.`}
        />
      )}
    </>
  );
  return (
    <ListRow title={<Name {...person} />} facts={email} below={outcome}>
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
    </ListRow>
  );
}

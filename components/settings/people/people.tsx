"use client";

import { useMutation } from "@tanstack/react-query";
import { Ellipsis, KeyRound, UserMinus } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useRef, useState } from "react";
import { ROLES } from "@/components/account/roles";
import { useShell } from "@/components/shell/shell-context";
import { namesakeHint } from "@/components/team/teammate-name";
import { Badge } from "@/components/ui/badge";
import { Button, IconButton } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { LoopbackWarning } from "@/components/ui/loopback-warning";
import { Confirm, Menu, usePopup } from "@/components/ui/popups";
import { QueryList, ListRow } from "@/components/ui/query-list";
import { Section } from "@/components/ui/section";
import { request } from "@/lib/client/api/http";
import { useChange } from "@/lib/client/api/resource";
import { usePeople } from "@/lib/client/api/team";
import type { TeamRole } from "@/lib/domain/principal";
import { RESET_HOURS, type Teammate } from "@/lib/domain/team";
import { OneTimeSecret } from "../one-time-secret";
import { RoleSelect } from "./role-select";

export function People(): ReactNode {
  const { canManage } = useShell();
  const text = canManage
    ? "A new role takes effect as soon as you save it."
    : "Ask an admin to invite someone or to change a role.";
  return (
    <Section title="People" text={text}>
      <QueryList label="People" query={usePeople()}>
        {(person) =>
          canManage ? (
            <ManagedPerson key={person.id} {...person} />
          ) : (
            <ListRow key={person.id} title={<Name {...person} />} facts={namesakeHint(person)}>
              <span className="pe-1 text-muted">{ROLES[person.role].name}</span>
            </ListRow>
          )
        }
      </QueryList>
    </Section>
  );
}

function Name({ id, label }: Teammate): ReactNode {
  return (
    <>
      <bdi>{label}</bdi>
      {id === useShell().principal.id && <Badge>You</Badge>}
    </>
  );
}

function ManagedPerson(person: Teammate): ReactNode {
  const { id, label, email = "", role } = person;
  const isSelf = id === useShell().principal.id;
  const router = useRouter();
  const [trigger, menu] = usePopup("menu");
  const [removing, setRemoving] = useState(false);
  const remove = useChange(() => request("DELETE /people/{id}", { params: { id } }));
  const reset = useMutation({ mutationFn: () => request("POST /resets", { body: { email } }) });
  const change = useChange((next: TeamRole) =>
    request("PATCH /people/{id}", { params: { id }, body: { role: next } }),
  );
  // A closed list changes with every arrow key, so a choice is saved only when it is confirmed.
  const [chosen, choose] = useState<TeamRole | null>(null);
  const select = useRef<HTMLSelectElement>(null);
  const endChoice = (): void => {
    choose(null);
    select.current?.focus();
  };
  const save = (next: TeamRole): void =>
    change.mutate(next, { onSuccess: () => isSelf && router.refresh(), onSettled: endChoice });
  const outcome = (
    <>
      {chosen && chosen !== role && (
        <div className="flex flex-wrap items-center justify-end gap-2">
          <output className="min-w-48 flex-1 text-xs text-muted wrap-anywhere">
            <span className="font-medium text-ink">
              Make {label} {ROLES[chosen].asOne}?
            </span>{" "}
            {ROLES[chosen].rights}
          </output>
          <Button disabled={change.isPending} onClick={endChoice}>
            Cancel
          </Button>
          <Button variant="primary" disabled={change.isPending} onClick={() => save(chosen)}>
            Save role
          </Button>
        </div>
      )}
      <ErrorMessage error={change.error ?? reset.error} />
      {reset.data && (
        <OneTimeSecret
          label="Reset link"
          secret={reset.data.url}
          advice={`For ${RESET_HOURS} hours, whoever opens it can set the password of ${email}.`}
        />
      )}
      {reset.data && <LoopbackWarning link={reset.data.url} />}
    </>
  );
  return (
    <ListRow title={<Name {...person} />} facts={email} below={outcome}>
      <RoleSelect
        ref={select}
        aria-label={`Role of ${label}`}
        value={chosen ?? role}
        onChange={choose}
      />
      <IconButton icon={Ellipsis} label={`Options for ${label}`} {...trigger} />
      {menu && (
        <Menu
          {...menu}
          label={label}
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
          text={`${label} (${email}) is signed out at once, and their keys and links stop working. Their messages stay, and each chat that they opened to others gets a new owner. This cannot be undone.`}
          verb="Remove"
          action={remove}
          onDone={() => isSelf && window.location.replace("/sign-in")}
          onClose={() => setRemoving(false)}
        />
      )}
    </ListRow>
  );
}

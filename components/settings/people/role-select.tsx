import type { ComponentProps, ReactNode } from "react";
import { ROLES } from "@/components/account/roles";
import { TEAM_ROLES, type TeamRole } from "@/lib/domain/principal";

interface Props extends Omit<ComponentProps<"select">, "onChange"> {
  value: TeamRole;
  onChange: (role: TeamRole) => void;
}

export function RoleSelect({ onChange, ...select }: Props): ReactNode {
  return (
    <select
      className="h-8 shrink-0 rounded-lg border border-edge bg-raised px-3 shadow-card"
      onChange={(event) => onChange(event.target.value as TeamRole)}
      {...select}
    >
      {TEAM_ROLES.map((role) => (
        <option key={role} value={role}>
          {ROLES[role].name}
        </option>
      ))}
    </select>
  );
}

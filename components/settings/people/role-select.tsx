import type { ComponentProps, ReactNode } from "react";
import { ROLES } from "@/components/account/roles";
import { Select } from "@/components/ui/select-field";
import { TEAM_ROLES, type TeamRole } from "@/lib/domain/principal";

const OPTIONS = TEAM_ROLES.map((role) => [role, ROLES[role].name] as const);
const CLASSES = "h-8 shrink-0 rounded-lg border border-edge bg-raised px-3 shadow-card";

export function RoleSelect(
  props: Omit<ComponentProps<typeof Select<TeamRole>>, "options">,
): ReactNode {
  return <Select options={OPTIONS} className={CLASSES} {...props} />;
}

import type { ReactNode } from "react";
import { formatDate } from "@/lib/client/text/format";
import type { Teammate } from "@/lib/domain/team";

/** Which of several people of one name this is. Only admins are told emails. */
export function namesakeHint({ name, label, email, joinedAt }: Teammate): string | undefined {
  return label === name ? undefined : (email ?? `Joined ${formatDate(joinedAt)}`);
}

/** Someone in a list to pick from. */
export function TeammateName({ person }: { person: Teammate }): ReactNode {
  const hint = namesakeHint(person);
  return (
    <span className="min-w-0 flex-1 *:block *:truncate">
      <span className="font-medium">{person.label}</span>
      {hint && <span className="text-xs text-muted"> {hint}</span>}
    </span>
  );
}

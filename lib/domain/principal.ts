export const TEAM_ROLES = ["admin", "member", "viewer"] as const;
export type TeamRole = (typeof TEAM_ROLES)[number];

export interface Person {
  kind: "person";
  id: string;
  name: string;
  role: TeamRole;
  /** The first admin also sees the chats that the operator's key makes. */
  isFirstAdmin: boolean;
}

/** Whoever holds `SKEIN_API_KEY`, or the token that the server leaves in its data folder. */
export const OPERATOR = { kind: "operator", id: "operator", name: "Operator" } as const;

export type Principal = (Person | typeof OPERATOR) & Pick<Actor, "timeZone">;

/** The operator can do all that an admin can. */
export function roleOf(principal: Principal): TeamRole {
  return principal.kind === "person" ? principal.role : "admin";
}

/** The owners of the chats that a person has the owner's rights in. */
export function ownerIdsOf({ id, isFirstAdmin }: Person): string[] {
  return isFirstAdmin ? [id, OPERATOR.id] : [id];
}

/** An agent's id is its session's. */
export type Actor = {
  kind: "person" | "agent";
  id: string;
  name: string;
  /** A person's, if their request named one. */
  timeZone?: string;
};
export type Author = Actor | { kind: "system" };

/** How a principal signs what it writes and answers. */
export function actorOf({ id, name, timeZone }: Principal): Actor {
  return { kind: "person", id, name, ...(timeZone && { timeZone }) };
}

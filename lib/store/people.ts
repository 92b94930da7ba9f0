import { eq, type SQL } from "drizzle-orm";
import { runQuery, type Database } from "@/lib/db/connection";
import { users } from "@/lib/db/schema/accounts";
import { withLabels } from "@/lib/domain/mentions";
import { OPERATOR, type Person } from "@/lib/domain/principal";

export const JOINING_ORDER = [users.createdAt, users.id];

/** Everyone in the team, as the policy sees them, in the order in which they joined. */
export async function readTeam(db: Database, only?: SQL): Promise<Person[]> {
  const { id, name, role, isFirstAdmin } = users;
  const rows = await runQuery(
    db
      .select({ id, name, role, isFirstAdmin })
      .from(users)
      .where(only)
      .orderBy(...JOINING_ORDER),
  );
  return rows.map((row) => ({ kind: "person", ...row }));
}

/** Names whoever can own a chat, by id. */
export function ownerNames(team: Person[]): (id: string) => string {
  const names = new Map(withLabels(team).map(({ id, label }) => [id, label]));
  names.set(OPERATOR.id, OPERATOR.name);
  return (id) => names.get(id) ?? "Former member";
}

export async function readPerson(db: Database, id: string): Promise<Person | null> {
  return (await readTeam(db, eq(users.id, id)))[0] ?? null;
}

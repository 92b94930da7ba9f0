import type { Person } from "@/lib/domain/principal";
import { answerTo, type Database } from "./connection";
import { users } from "./schema/accounts";

/** Everyone in the team, as the policy sees them. */
export async function readTeam(db: Database): Promise<Person[]> {
  const { id, name, role, isFirstAdmin } = users;
  const rows = await answerTo(db.select({ id, name, role, isFirstAdmin }).from(users));
  return rows.map((row) => ({ kind: "person", ...row }));
}

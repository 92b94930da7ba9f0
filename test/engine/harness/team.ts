import { OPERATOR, type Person, type TeamRole } from "@/lib/domain/principal";
import { newShare, type LinkHolder } from "@/lib/domain/shares";
import type { Skein } from ".";

/** Someone with an account, whose id is their name in lower case. */
export async function addPerson({ database }: Skein, name: string, role: TeamRole = "member") {
  const id = name.toLowerCase().replace(/\W+/g, "-");
  await database.execute(
    `insert into users (id, created_at, updated_at, name, email, email_verified, role, is_first_admin)
      values (?, 0, 0, ?, ?, 0, ?, 0)`,
    id,
    name,
    `${id}@example.com`,
    role,
  );
  return { kind: "person", id, name, role, isFirstAdmin: false } satisfies Person;
}

/** A link to a session, by default the chat, as a reader. */
export async function linkTo(
  { engine, chat }: Pick<Skein, "engine" | "chat">,
  terms: object = {},
  sessionId = chat.id,
): Promise<LinkHolder> {
  const share = await engine().shares.create(OPERATOR, sessionId, newShare.parse(terms));
  return { kind: "link", ...share, files: [] };
}

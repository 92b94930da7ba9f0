import { eq, inArray } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { runQuery, type Database } from "@/lib/db/connection";
import { sqlList } from "@/lib/db/packed-rows";
import { sessions } from "@/lib/db/schema/trees";
import type { AuditAction, AuditEntry, AuditEvent } from "@/lib/domain/audit";
import { withLabels } from "@/lib/domain/mentions";
import type { Principal } from "@/lib/domain/principal";
import { readTeam } from "@/lib/store/people";
import { mayRead } from "./policy";
import { UNTITLED } from "./projection";

type Subject = Pick<AuditEntry, "subject" | "sessionId">;

/** Their target is a session's id. */
const ABOUT_SESSION: AuditAction[] = [
  "share.created",
  "share.revoked",
  "chat.access-changed",
  "chat.handed-over",
  "approval.decided",
  "approval.mode-changed",
];

/** Their target is an id that no screen shows. */
const FIXED_SUBJECTS: Partial<Record<AuditAction, string>> = {
  "invite.created": "an invitation",
  "invite.revoked": "an invitation",
  "key.created": "an API key",
  "key.revoked": "an API key",
  "chat.deleted": "a chat",
  "backup.restored": "a backup",
};

/** The target of a setting with a name is a path, which programs read too. */
const SETTING_PATHS = {
  "caps/people/": "the daily cap of ",
  "caps/team": "the team's monthly cap",
  "models/": "the model connection ",
  "prices/": "the price of ",
  "tools/mcp/": "the MCP server ",
  "tools/search": "the search endpoint",
};

function settingSubject(target: string): string {
  const known = Object.entries(SETTING_PATHS).find(([path]) => target.startsWith(path));
  return known ? target.replace(...known) : `the setting for ${target}`;
}

/** Puts targets into words. Titles are looked up now, and only for a reader who may see the chat. */
export async function readSubjects(
  db: Database,
  reader: Principal,
  events: Pick<AuditEvent, "action" | "target">[],
): Promise<(event: Pick<AuditEvent, "action" | "target">) => Subject> {
  const ids = events
    .filter(({ action }) => ABOUT_SESSION.includes(action))
    .map((one) => one.target);
  const target = alias(sessions, "target");
  const { title, ownerId, visibility, memberIds } = sessions;
  const rows = await runQuery(
    db
      .select({ id: target.id, title, ownerId, visibility, memberIds })
      .from(target)
      .innerJoin(sessions, eq(sessions.id, target.rootId))
      .where(inArray(target.id, sqlList(ids))),
  );
  const team = withLabels(await readTeam(db));
  const chats = new Map(rows.map((chat) => [chat.id, chat]));
  return (event) => {
    if (event.action === "settings.changed") return { subject: settingSubject(event.target) };
    if (!ABOUT_SESSION.includes(event.action)) {
      return { subject: FIXED_SUBJECTS[event.action] ?? event.target };
    }
    const chat = chats.get(event.target);
    if (!chat) return { subject: "a chat that has since been deleted" };
    if (mayRead(reader, chat)) return { subject: chat.title ?? UNTITLED, sessionId: chat.id };
    const owner = team.find(({ id }) => id === chat.ownerId);
    return { subject: owner ? `a private chat of ${owner.label}` : "a private chat" };
  };
}

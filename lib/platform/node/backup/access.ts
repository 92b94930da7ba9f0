import { statSync } from "node:fs";
import type { AuditAction } from "@/lib/domain/audit";
import { OPERATOR } from "@/lib/domain/principal";
import { errorMessage } from "@/lib/util/problem";
import { readOnly, withAttached, withDatabase, type SqlQuery } from "../storage/attached";

// Neither database is migrated, so these statements name only what the first migration made.
// `restored` is the unpacked backup, and `stored` is the data that it is about to replace.

/** What became of the access in a backup. */
export type RestoredAccess =
  /** It is as the backup has it. */
  | { kind: "kept" }
  /** Nobody has more than the replaced data gave them. */
  | { kind: "narrowed" }
  /** Every way in has ended, since nothing tells what was taken away after the backup. */
  | { kind: "revoked"; why: string };

export interface AccessOptions {
  /** The unpacked backup's database, which is changed. */
  restored: string;
  /** The database in use, which may be empty or damaged. It is only read. */
  replaced: string;
  isSameSecret: boolean;
  keepsAccess: boolean;
}

const KEPT: RestoredAccess = { kind: "kept" };

const TOKEN_TABLES = ["sign_ins", "api_keys", "invites", "reset_links", "shares"];
/** These are signed with the secret, so a new secret has ended them. */
const SIGNED_TABLES = ["sign_ins", "shares"];
const IDENTITY_COLUMNS = "id, created_at, updated_at, user_id, provider_id, account_id, password";
const AUDIT_COLUMNS = "seq, at, actor_id, actor_name, action, target, detail";

const emptying = (table: string): string => `delete from restored.${table}`;

const REVOKE = [...TOKEN_TABLES, "identities"].map(emptying);

const NARROW = [
  ...TOKEN_TABLES.map(
    (table) => `${emptying(table)} where id not in (select id from stored.${table})`,
  ),
  "insert or ignore into restored.barred (name) select name from stored.barred",
  emptying("identities"),
  `delete from restored.users
    where id not in (select id from stored.users) and email in (select name from stored.barred)`,
  `insert into restored.identities (${IDENTITY_COLUMNS})
    select ${IDENTITY_COLUMNS} from stored.identities where user_id in (select id from restored.users)`,
  "update restored.users set is_first_admin = 0",
  `update restored.users set role = later.role, is_first_admin = later.is_first_admin
    from stored.users as later where later.id = users.id`,
  // The first admin may have joined after the backup.
  `update restored.users set is_first_admin = 1 where id =
    (select id from restored.users where role = 'admin' order by is_first_admin desc, created_at limit 1)`,
  `update restored.sessions
    set owner_id = later.owner_id, visibility = later.visibility, member_ids = later.member_ids
    from stored.sessions as later where later.id = sessions.id and sessions.parent_id is null`,
  `insert or replace into restored.settings (name, value)
    select name, value from stored.settings where name = 'sharing'`,
  `insert or ignore into restored.audit_log (${AUDIT_COLUMNS})
    select ${AUDIT_COLUMNS} from stored.audit_log`,
];

const AUDIT_DETAILS: Record<RestoredAccess["kind"], string> = {
  kept: "with the access that it held",
  narrowed: "without the access that was taken away since",
  revoked: "without its passwords, sign-ins, keys and links",
};

/** Keeps a backup from giving back the access that was taken away after it was made. */
export function settleAccess(job: AccessOptions): Promise<RestoredAccess> {
  return withDatabase({ name: "restored", file: job.restored, mode: "mode=rw" }, async (query) => {
    // Making an account or a link writes to the audit log, so an empty log means there is none.
    if ((await query("select 1 from restored.audit_log limit 1")).length === 0) return KEPT;
    const access = job.keepsAccess ? KEPT : await narrow(query, job);
    if (access.kind === "revoked") await runAll(query, REVOKE);
    await query("delete from restored.frozen_rows where share_id not in (select id from shares)");
    await query(
      `insert into restored.audit_log (at, actor_id, actor_name, action, target, detail)
        values (?, ?, ?, ?, '', ?)`,
      String(Date.now()),
      OPERATOR.id,
      OPERATOR.name,
      "backup.restored" satisfies AuditAction,
      AUDIT_DETAILS[access.kind],
    );
    return access;
  });
}

async function narrow(query: SqlQuery, job: AccessOptions): Promise<RestoredAccess> {
  if (statSync(job.replaced).size === 0) return revoked("there was no data here");
  try {
    return await withAttached(query, readOnly(job.replaced, "none"), async () => {
      if (!(await continuesBackup(query))) {
        return revoked("the data here was older than the backup, or another team's");
      }
      await runAll(query, NARROW);
      if (!job.isSameSecret) await runAll(query, SIGNED_TABLES.map(emptying));
      return { kind: "narrowed" };
    });
  } catch (error) {
    // Damaged data is a common reason to restore, so it must not stop one.
    return revoked(`the data here could not be read (${errorMessage(error)})`);
  }
}

/** The audit log only grows, so data that holds a backup's last entry knows what came after it. */
async function continuesBackup(query: SqlQuery): Promise<boolean> {
  const shared = await query(
    `select 1 from (select * from restored.audit_log order by seq desc limit 1)
      join stored.audit_log using (seq, at, actor_id, action, target)`,
  );
  return shared.length > 0;
}

function revoked(why: string): RestoredAccess {
  return { kind: "revoked", why };
}

async function runAll(query: SqlQuery, statements: string[]): Promise<void> {
  for (const statement of statements) await query(statement);
}

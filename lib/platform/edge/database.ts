import migrations from "built:migrations";
import type { Storage } from "cloudflare:workers";
import type { DbConnection, SqlRows, Statement } from "@/lib/db/connection";
import { SEARCH_SCHEMA } from "@/lib/db/search-tables";
import { Problem } from "@/lib/util/problem";

/** The table in which Drizzle records migrations on Node. Its migrator for workerd hides errors. */
const MIGRATIONS_TABLE = `create table if not exists __drizzle_migrations (
  id serial primary key, hash text not null, created_at numeric)`;

/** The object's own SQLite, with its tables brought up to date. */
export function openEdgeDatabase(storage: Storage): DbConnection {
  const run = ({ sql, args }: Statement): SqlRows =>
    storage.sql
      .exec(sql, ...args)
      .raw()
      .toArray();
  storage.transactionSync(() => migrate((sql, ...args) => run({ sql, args })));
  return {
    read: async (statement) => run(statement),
    write: async (statements) => storage.transactionSync(() => statements.map(run)),
  };
}

function migrate(run: (sql: string, ...args: Statement["args"]) => SqlRows): void {
  run(MIGRATIONS_TABLE);
  const stored = Number(run("select max(created_at) from __drizzle_migrations")[0]?.[0] ?? 0);
  if (migrations.every(({ folderMillis }) => stored > folderMillis)) {
    throw new Problem(500, "This team's database is from a newer release of Skein. Deploy that.");
  }
  for (const { sql, hash, folderMillis } of migrations) {
    if (folderMillis <= stored) continue;
    for (const statement of sql) run(statement);
    run("insert into __drizzle_migrations (hash, created_at) values (?, ?)", hash, folderMillis);
  }
  for (const statement of SEARCH_SCHEMA) run(statement);
}

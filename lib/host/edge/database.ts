import migrations from "built:migrations";
import type { Storage } from "cloudflare:workers";
import { Problem } from "@/lib/domain/problem";
import type { Connection, Rows, Statement } from "@/lib/store/connection";
import { SEARCH_SCHEMA } from "@/lib/store/search/tables";

/** The table in which Drizzle records migrations on Node. Its migrator for workerd hides errors. */
const LEDGER = `create table if not exists __drizzle_migrations (
  id serial primary key, hash text not null, created_at numeric)`;

/** The object's own SQLite, with its tables brought up to date. */
export function openDatabase(storage: Storage): Connection {
  const run = ({ sql, args }: Statement): Rows =>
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

function migrate(run: (sql: string, ...args: Statement["args"]) => Rows): void {
  run(LEDGER);
  const stored = Number(run("select max(created_at) from __drizzle_migrations")[0]![0]);
  if (stored > migrations.at(-1)!.folderMillis) {
    throw new Problem(500, "This team's database is from a newer release of Skein. Deploy that.");
  }
  for (const { sql, hash, folderMillis } of migrations) {
    if (folderMillis <= stored) continue;
    for (const statement of sql) run(statement);
    run("insert into __drizzle_migrations (hash, created_at) values (?, ?)", hash, folderMillis);
  }
  for (const statement of SEARCH_SCHEMA) run(statement);
}

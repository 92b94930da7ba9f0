import { eq } from "drizzle-orm";
import { runQuery, type Database } from "@/lib/db/connection";
import { hasPrefix, settings } from "@/lib/db/schema/server";
import { shortDigestOf } from "@/lib/util/digest";
import type { McpServerSpec } from "./server-spec";
import type { McpToolList } from "./tool-list";

const PREFIX = "mcp-tools:";

interface StoredToolList {
  /** Of the server's target, since a list holds only for the address or command that gave it. */
  digest: string;
  listing: McpToolList;
}

/** The tools that each server listed last. Nobody edits these, so they are not audited. */
export class StoredToolLists {
  constructor(private readonly database: Database) {}

  /** Returns a function that finds a server's list among those stored now. */
  async read(): Promise<(spec: McpServerSpec) => McpToolList | undefined> {
    const rows = await runQuery(this.database.select().from(settings).where(hasPrefix(PREFIX)));
    const lists = new Map(rows.map(({ id, value }) => [id, value as StoredToolList]));
    return ({ name, target }) => {
      const stored = lists.get(PREFIX + name);
      return stored?.digest === shortDigestOf(target) ? stored.listing : undefined;
    };
  }

  async put({ name, target }: McpServerSpec, listing: McpToolList): Promise<void> {
    const value: StoredToolList = { digest: shortDigestOf(target), listing };
    const insert = this.database.insert(settings).values({ id: PREFIX + name, value });
    await runQuery(insert.onConflictDoUpdate({ target: settings.id, set: { value } }));
  }

  async remove(name: string): Promise<void> {
    await runQuery(this.database.delete(settings).where(eq(settings.id, PREFIX + name)));
  }
}

import { and, eq } from "drizzle-orm";
import { bulkInsert } from "@/lib/db/batch";
import { runQuery, type Database } from "@/lib/db/connection";
import { recipeVersions } from "@/lib/db/schema/recipes";
import type { Transaction } from "@/lib/store/transaction";
import type { Tree } from "@/lib/store/tree";
import { required } from "@/lib/util/assert";
import type { RecipeVersion } from "./definition";

const insert = bulkInsert(recipeVersions);
const insertOnce: typeof insert = {
  fields: insert.fields,
  sql: `${insert.sql} where true on conflict do nothing`,
  identify: ({ rootId, version }) => `${rootId}/${version}`,
};

/** Gives the tree its own copies, which no edit or deletion in the library reaches. */
export function storeVersions(tx: Transaction, tree: Tree, versions: RecipeVersion[]): void {
  for (const content of versions) {
    const row = { rootId: tree.root.id, version: content.version, content };
    tx.writeUncached(tree, (batch) => batch.add(insertOnce, row));
  }
}

/** Gives a branch the copies that its original has. */
export function inheritVersions(tx: Transaction, branch: Tree, original: Tree): void {
  const sql = `insert into recipe_versions (root_id, version, content)
    select ?, version, content from recipe_versions where root_id = ?`;
  const args = [branch.root.id, original.root.id];
  tx.writeUncached(branch, (batch) => batch.addStatements([{ sql, args }]));
}

export async function readStoredVersion(
  database: Database,
  tree: Tree,
  version: string,
): Promise<RecipeVersion> {
  const [row] = await runQuery(
    database
      .select({ content: recipeVersions.content })
      .from(recipeVersions)
      .where(and(eq(recipeVersions.rootId, tree.root.id), eq(recipeVersions.version, version))),
  );
  return required(row, "a chat keeps each version that it has used").content as RecipeVersion;
}

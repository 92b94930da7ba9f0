import { and, between, eq, isNotNull, sql } from "drizzle-orm";
import { runQuery } from "@/lib/db/connection";
import { packedRow, unpackRows } from "@/lib/db/packed-rows";
import { profiles } from "@/lib/db/schema/profiles";
import { threads, type ThreadRow } from "@/lib/db/schema/threads";
import {
  activations,
  catalog,
  inbox,
  messages,
  sessions,
  type ActivationRow,
  type CatalogRow,
  type InputRow,
  type MessageRow,
  type SessionRow,
} from "@/lib/db/schema/trees";
import { workflows, type WorkflowRow } from "@/lib/db/schema/workflows";
import { required } from "@/lib/util/assert";
import { yieldToEventLoop } from "@/lib/util/clock";
import { withDeliveredReports } from "./delivered-reports";
import { historyRangesOf, owningSessionId } from "./history-ranges";
import type { Store } from "./store";
import { Agent, Tree } from "./tree";

/** After reading more rows than this, yield so that streams keep flowing. */
const MANY_ROWS = 200;
/** A conversation is read so many rows at a time. */
const HISTORY_PAGE_ROWS = 500;

/** Between commits, rebuilds the cache of the tree that holds a session, without conversations. */
export async function loadTree(
  { database: db, clock }: Store,
  sessionId: string,
): Promise<Tree | undefined> {
  const [found] = await runQuery(
    db.select({ rootId: sessions.rootId }).from(sessions).where(eq(sessions.id, sessionId)),
  );
  if (!found) return undefined;
  const { rootId } = found;
  async function read<Row>(query: PromiseLike<Row[]>): Promise<Row[]> {
    const rows = await runQuery(query);
    if (rows.length > MANY_ROWS) await yieldToEventLoop(clock);
    return rows;
  }

  const sessionRows = await read(
    unpackRows(db.select(packedRow(sessions)).from(sessions).where(eq(sessions.rootId, rootId))),
  );
  const entries = await read(
    unpackRows(
      db
        .select(packedRow(catalog))
        .from(catalog)
        .where(eq(catalog.rootId, rootId))
        .orderBy(catalog.position),
    ),
  );
  const activationRows = await read(
    unpackRows(
      db
        .select(packedRow(activations))
        .from(activations)
        .where(eq(activations.rootId, rootId))
        .orderBy(activations.number),
    ),
  );
  const inputs = await read(
    db
      .select()
      .from(inbox)
      .where(and(eq(inbox.rootId, rootId), isNotNull(inbox.message)))
      .orderBy(inbox.position),
  );
  const isCited = and(
    eq(messages.sessionId, activations.childId),
    sql`${messages.seq} in (${activations.textSeq}, ${activations.resultSeq})`,
  );
  const citedRows = await read(
    unpackRows(
      db
        .select(packedRow(messages))
        .from(activations)
        .innerJoin(messages, isCited)
        .where(eq(activations.rootId, rootId)),
    ),
  );
  const hashes = await read(
    db.select({ hash: profiles.hash }).from(profiles).where(eq(profiles.rootId, rootId)),
  );
  const workflowRows = await read(
    db
      .select()
      .from(workflows)
      .where(eq(workflows.rootId, rootId))
      .orderBy(sql`rowid`),
  );
  const threadRows = await read(
    db
      .select()
      .from(threads)
      .where(eq(threads.rootId, rootId))
      .orderBy(sql`rowid`),
  );

  const unlisted = activationRows.flatMap(({ external }) => external?.entry ?? []);
  const tree = buildTree({
    sessionRows,
    entries: [...entries, ...unlisted].toSorted((a, b) => a.position - b.position),
    activationRows,
    inputs: inputs as InputRow[],
    citedRows,
    workflowRows,
    threadRows,
  });
  for (const { hash } of hashes) tree.storedProfiles.add(hash);
  return withDeliveredReports(db, tree);
}

/** Each list is in order of creation. */
interface TreeRows {
  sessionRows: SessionRow[];
  entries: CatalogRow[];
  activationRows: ActivationRow[];
  inputs: InputRow[];
  citedRows: MessageRow[];
  workflowRows: WorkflowRow[];
  threadRows: ThreadRow[];
}

export function buildTree(rows: TreeRows): Tree {
  const { sessionRows, entries, activationRows, inputs, citedRows } = rows;
  const sessionsById = new Map(sessionRows.map((row) => [row.id, row]));
  const tree = new Tree(
    required(
      sessionRows.find((row) => row.parentId === null),
      "a tree has a chat",
    ),
  );
  for (const entry of entries) {
    const session = required(sessionsById.get(entry.childId), "a child is stored with its entry");
    tree.add(new Agent(tree, session, tree.agent(entry.parentId), entry));
  }
  for (const row of activationRows) tree.agent(row.childId).setActivation(row);
  for (const row of inputs) tree.agent(row.sessionId).inbox.push(row);
  for (const row of citedRows) tree.agent(row.sessionId).citedRows.push(row);
  for (const row of rows.workflowRows) {
    tree.agent(row.sessionId).workflows = [...tree.agent(row.sessionId).workflows, row];
  }
  tree.threads = rows.threadRows;
  return tree;
}

/**
 * Between commits. A fork shares the row objects that it inherits with its parent, and a branch with
 * its original, if that is `cached` with its conversation.
 */
export async function loadHistory(
  store: Store,
  agent: Agent,
  cached: (sessionId: string) => Agent | undefined,
): Promise<MessageRow[]> {
  if (agent.cachedHistory) return agent.cachedHistory;
  const { parent, session } = agent;
  const source =
    parent && session.inheritedSeq > 0
      ? await loadHistory(store, parent, cached)
      : originalHistory(session, cached);
  const history = source.slice(0, session.inheritedSeq);
  for (const { sessionId, throughSeq } of historyRangesOf(session)) {
    for (let from = history.length + 1; from <= throughSeq; from += HISTORY_PAGE_ROWS) {
      const to = Math.min(from + HISTORY_PAGE_ROWS - 1, throughSeq);
      const rows = await runQuery(
        store.database
          .select()
          .from(messages)
          .where(and(eq(messages.sessionId, sessionId), between(messages.seq, from, to)))
          .orderBy(messages.seq),
      );
      history.push(...rows);
      if (rows.length > MANY_ROWS) await yieldToEventLoop(store.clock);
    }
  }
  agent.cachedHistory = history;
  return history;
}

/** Empty unless it holds all that the branch inherits: 0.1.0 reused deleted branches' ids. */
function originalHistory(
  session: SessionRow,
  cached: (sessionId: string) => Agent | undefined,
): MessageRow[] {
  const { branch, inheritedSeq } = session;
  const history = branch && cached(branch.chatId)?.cachedHistory;
  return history?.[inheritedSeq - 1]?.sessionId === owningSessionId(session, inheritedSeq)
    ? history
    : [];
}

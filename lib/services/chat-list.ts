import { sql } from "drizzle-orm";
import { withAuthorizedSession } from "@/lib/access/authorized-session";
import { readableBy } from "@/lib/access/policy";
import type { TeamProjection } from "@/lib/access/projection";
import type { Database } from "@/lib/db/connection";
import type { ChatPage, ListedChat } from "@/lib/domain/chats";
import type { Principal } from "@/lib/domain/principal";
import type { ChatQuery, MarkChanges } from "@/lib/domain/requests";
import type { ChatListFeed } from "@/lib/live/chat-list-feed";
import { onShelf, readCountAfterSeeing, readMarks, writeMarks } from "@/lib/store/marks";
import { readChats, readChatsById } from "@/lib/store/queries";
import { Tree } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import type { ChatSearch } from "./chat-search";

interface ChatListDeps {
  database: Database;
  trees: TreeCache;
  projection: TeamProjection;
  feed: ChatListFeed;
  search: ChatSearch;
}

/** How a principal reads, follows and arranges their own list of chats. */
export class ChatList {
  constructor(private readonly deps: ChatListDeps) {}

  /** With a search query, lists the chats that match it. */
  async list(principal: Principal, query: ChatQuery): Promise<ChatPage> {
    const { database, trees, projection, search } = this.deps;
    const found = query.q ? await search.chatIds(principal, query) : undefined;
    const readable = readableBy(principal);
    const listed = query.shelf
      ? sql`(${readable} and ${onShelf(principal.id, query.shelf)})`
      : readable;
    const { rows, next } = found
      ? { ...found, rows: await readChatsById(database, listed, found.rows) }
      : await readChats(database, listed, query);
    const ids = rows.map(({ id }) => id);
    const marksOf = await readMarks(database, [principal.id], ids);
    const sessions = rows
      .map((row) => trees.cached(row.id) ?? new Tree(row).root)
      .map((chat) => projection.listedChat(chat, marksOf(principal.id, chat.session)));
    return { sessions, next };
  }

  watch(principal: Principal): ReadableStream<Uint8Array> {
    return this.deps.feed.watch(principal);
  }

  /** Pins and read marks are personal, so a viewer may set them. A child's id means its chat. */
  mark(
    principal: Principal,
    id: string,
    { shelf, read, seen, threadId }: MarkChanges,
  ): Promise<ListedChat> {
    const { database, trees, projection, feed } = this.deps;
    return withAuthorizedSession(trees, principal, "read", id, async (agent) => {
      const { tree } = agent;
      const { root } = tree;
      const readCount = read
        ? root.session.news?.count
        : seen && (await readCountAfterSeeing(database, principal.id, agent, threadId));
      await writeMarks(database, { personId: principal.id, rootId: root.id }, { shelf, readCount });
      feed.noteMarks(tree, [principal.id]);
      const marksOf = await readMarks(database, [principal.id], [root.id]);
      return projection.listedChat(root, marksOf(principal.id, root.session));
    });
  }
}

import { mayRead, type ChatAccessFields } from "@/lib/access/policy";
import type { TeamProjection } from "@/lib/access/projection";
import type { ChatListEvent } from "@/lib/domain/chats";
import { HEARTBEAT_MS } from "@/lib/domain/events";
import { roleOf, type Principal } from "@/lib/domain/principal";
import { readMarks } from "@/lib/store/marks";
import { isBusy, pauseOf, statusOf } from "@/lib/store/status";
import type { Store } from "@/lib/store/store";
import type { Agent, Tree } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import type { Clock } from "@/lib/util/clock";
import { errorLogFields } from "@/lib/util/error-log-fields";
import type { Log } from "@/lib/util/log";
import { encodeEvent, Viewer } from "./viewer";

/** The first change after a lull is sent at once, and later ones no closer together than this. */
const COALESCE_MS = 400;

/** Keeps people's lists of chats current. A commit costs it one entry in a set. */
export class ChatListFeed {
  private readonly readers = new Map<Viewer, Principal>();
  private readonly touched = new Set<Tree>();
  /** Chats to send to some people whether or not they have changed. */
  private readonly marked = new Map<Tree, Set<string>>();
  private sent = new WeakMap<Tree, string>();
  private flushedAt = -Infinity;
  private cancelFlush: (() => void) | undefined;
  private cancelHeartbeat: (() => void) | undefined;

  constructor(
    private readonly store: Store,
    private readonly trees: TreeCache,
    private readonly projection: TeamProjection,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    store.writer.on("agent-changed", ({ agent }) => {
      if (this.readers.size === 0) return;
      this.touched.add(agent.tree);
      this.scheduleFlush();
    });
  }

  watch(principal: Principal): ReadableStream<Uint8Array> {
    const viewer = new Viewer((leaving) => this.leave(leaving));
    this.readers.set(viewer, principal);
    // The newcomer may read a state that is over before the next flush, and must hear of its end.
    this.sent = new WeakMap();
    this.cancelHeartbeat ??= this.scheduleHeartbeat();
    send(viewer, { type: "ready", role: roleOf(principal) });
    return viewer.stream;
  }

  noteMarks(tree: Tree, personIds: readonly string[]): void {
    if (this.readers.size === 0) return;
    this.marked.set(tree, new Set([...(this.marked.get(tree) ?? []), ...personIds]));
    this.scheduleFlush();
  }

  /** Tells those who could read a chat `before`, and nobody else, that it is gone. */
  noteAccess({ id, session }: Agent, before: ChatAccessFields): void {
    for (const [viewer, principal] of this.readers) {
      if (!mayRead(principal, before) || mayRead(principal, session)) continue;
      send(viewer, { type: "chats", changed: [], removed: [id] });
    }
  }

  close(): void {
    for (const viewer of this.readers.keys()) viewer.close();
  }

  private scheduleFlush(): void {
    if (this.touched.size + this.marked.size === 0) return;
    const waitMs = Math.max(0, this.flushedAt + COALESCE_MS - this.clock.steadyNow());
    this.cancelFlush ??= this.clock.after(waitMs, () => {
      this.flushedAt = this.clock.steadyNow();
      void this.flush()
        .catch((error: unknown) => {
          this.log("chat-list.failed", errorLogFields(error));
          // Whoever is cut off connects again, and reads the list afresh.
          this.close();
        })
        .finally(() => {
          this.cancelFlush = undefined;
          this.scheduleFlush();
        });
    });
  }

  private async flush(): Promise<void> {
    const changed = new Set([...this.touched].filter((tree) => this.takeChange(tree)));
    const marked = new Map(this.marked);
    this.touched.clear();
    this.marked.clear();
    const trees = [...new Set([...changed, ...marked.keys()])];
    if (trees.length === 0) return;

    const readers = [...this.readers];
    const marksOf = await readMarks(
      this.store.database,
      readers.map(([, principal]) => principal.id),
      trees.map(({ root }) => root.id),
    );
    for (const [viewer, principal] of readers) {
      const chats = trees
        .filter((tree) => changed.has(tree) || marked.get(tree)?.has(principal.id))
        // The tree may have been dropped and loaded again since.
        .map(({ root }) => this.trees.cached(root.id) ?? root)
        .filter((chat) => mayRead(principal, chat.session));
      if (chats.length === 0 || !this.readers.has(viewer)) continue;
      send(viewer, {
        type: "chats",
        changed: chats
          .filter(({ tree }) => !tree.deleted)
          .map((chat) => this.projection.listedChat(chat, marksOf(principal.id, chat.session))),
        removed: chats.filter(({ tree }) => tree.deleted).map(({ id }) => id),
      });
    }
  }

  /** Whether a list would draw the chat differently. Most of what children do changes nothing. */
  private takeChange(tree: Tree): boolean {
    const { root, deleted } = tree;
    const { title, ownerId, visibility, memberIds, news, openAsks } = root.session;
    const state = [statusOf(root), isBusy(root), pauseOf(root)?.reason, openAsks > 0, deleted];
    const drawn = JSON.stringify([title, ownerId, visibility, memberIds, news?.count, state]);
    const isNew = this.sent.get(tree) !== drawn;
    this.sent.set(tree, drawn);
    return isNew;
  }

  private scheduleHeartbeat(): () => void {
    return this.clock.after(HEARTBEAT_MS, () => {
      this.cancelHeartbeat = this.scheduleHeartbeat();
      for (const viewer of this.readers.keys()) send(viewer, { type: "heartbeat" });
    });
  }

  private leave(viewer: Viewer): void {
    if (!this.readers.delete(viewer) || this.readers.size > 0) return;
    this.touched.clear();
    this.marked.clear();
    for (const cancel of [this.cancelFlush, this.cancelHeartbeat]) cancel?.();
    this.cancelFlush = this.cancelHeartbeat = undefined;
  }
}

function send(viewer: Viewer, event: ChatListEvent): void {
  viewer.send(encodeEvent(event));
}

import { recordAuditEvent } from "@/lib/access/audit";
import { withAuthorizedSession } from "@/lib/access/authorized-session";
import { authorize } from "@/lib/access/policy";
import type { Projection } from "@/lib/access/projection";
import type { SessionReader } from "@/lib/access/session-reader";
import { copySharedHistory } from "@/lib/agent/chat/copied-history";
import type { ShareRow } from "@/lib/db/schema/shares";
import { formatBytes, MAX_LISTED_FILES, type FileSnapshot } from "@/lib/domain/files";
import { MAX_CONTINUED_MESSAGES, MAX_LINKS_PER_CHAT, MAX_PAGE_BYTES } from "@/lib/domain/limits";
import type { Principal } from "@/lib/domain/principal";
import type { Session } from "@/lib/domain/session";
import type { LinkHolder, NewShare } from "@/lib/domain/shares";
import type { StreamRegistry } from "@/lib/live/stream-registry";
import { readMessages } from "@/lib/store/queries";
import * as rows from "@/lib/store/shares";
import type { Store } from "@/lib/store/store";
import type { Agent } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import type { Workspaces } from "@/lib/tools/workspace/workspaces";
import { isNotFound, Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import type { Chats } from "./chats";
import { prepareSharedFiles } from "./files/link-files";
import { readShownFiles } from "./files/shown-files";
import type { Sharing } from "./sharing";

interface SharesDeps {
  store: Store;
  trees: TreeCache;
  chats: Chats;
  workspaces: Workspaces;
  sessionReader: SessionReader;
  projection: Projection;
  streams: StreamRegistry;
  sharing: Sharing;
  newId: () => string;
}

type TitledShare = ShareRow & { title: string };

/** Creates, lists and revokes share links, and continues a shared session as a new chat. */
export class Shares {
  constructor(private readonly deps: SharesDeps) {}

  /** Creates a link with the files that `terms` selects. A frozen link holds snapshots of them. */
  create(principal: Principal, sessionId: string, terms: NewShare): Promise<TitledShare> {
    return this.asOwner(principal, sessionId, async (agent) => {
      if (agent.trial) throw new Problem(409, "A trial cannot be shared by link.");
      const workspace = this.deps.workspaces.usedBy(agent);
      const id = this.deps.newId();
      try {
        const shown = terms.files?.length ? await this.shownFiles(principal, sessionId) : [];
        const files = await prepareSharedFiles(workspace, id, terms, shown);
        return await this.storeLink(principal, { id, sessionId, files }, terms);
      } catch (error) {
        await workspace.snapshots.release(`link:${id}`);
        throw error;
      }
    });
  }

  /** The links to a session and to its descendants, newest first. */
  list(principal: Principal, sessionId: string): Promise<TitledShare[]> {
    return this.asOwner(principal, sessionId, async (agent) => {
      const all = await rows.readShares(this.deps.store.database, agent.session.rootId);
      return all.flatMap((share) => {
        const shared = agent.tree.agents.get(share.sessionId);
        return shared?.isWithin(agent) ? this.titled(share, shared) : [];
      });
    });
  }

  /** The files that a session's replies show, each in its newest version, for a person to tick. */
  shownFiles(principal: Principal, sessionId: string): Promise<FileSnapshot[]> {
    const { store, projection } = this.deps;
    return this.asOwner(principal, sessionId, async (agent) => {
      const newest = new Map<string, FileSnapshot>();
      for (const { path, digest, size } of await readShownFiles(
        store.database,
        agent,
        projection,
      )) {
        if (!newest.has(path)) newest.set(path, { path, digest, size });
      }
      return [...newest.values()].slice(0, MAX_LISTED_FILES);
    });
  }

  /** Ends a link, and frees the snapshots that only it held. */
  async revoke(principal: Principal, id: string): Promise<void> {
    const { store, streams, workspaces } = this.deps;
    const unknown = new Problem(404, "There is no link with this id.");
    const share = await rows.readShare(store.database, id);
    if (!share) throw unknown;
    await this.asOwner(principal, share.rootId, ({ tree }) =>
      store.writer.commit((tx) => {
        rows.removeShare(tx, tree, id);
        recordAuditEvent(tx, tree, principal, { action: "share.revoked", target: share.sessionId });
      }),
    ).catch((error: unknown) => {
      throw isNotFound(error) ? unknown : error;
    });
    await streams.recheck();
    await this.asOwner(principal, share.rootId, ({ tree }) =>
      workspaces.usedBy(tree.root).snapshots.release(`link:${id}`),
    );
  }

  /** Makes a private chat from what the link shows of one session, and from nothing else. */
  continueAsChat(
    principal: Principal,
    link: LinkHolder,
    sessionId: string,
    id?: string,
  ): Promise<Session> {
    const { store, sessionReader, chats } = this.deps;
    authorize(principal, { action: "create-chat" });
    return sessionReader.withSession(link, "read", sessionId, async (agent, projection) => {
      const { title } = projection.session(agent);
      const children = agent.children.map((child) => projection.child(child));
      const pending = projection.pending(agent.inbox, "all");
      const { lastSeq } = agent.session;
      const page = await readMessages(
        store.database,
        agent,
        "all",
        lastSeq,
        MAX_CONTINUED_MESSAGES,
      );
      if (page.next !== null) {
        const limit = pluralize(MAX_CONTINUED_MESSAGES, "message");
        throw new Problem(
          409,
          `A conversation of more than ${limit}, or ${formatBytes(MAX_PAGE_BYTES)}, cannot be continued.`,
        );
      }
      const shown = [...page.rows.map((row) => projection.message(row, "all")), ...pending];
      return chats.create(
        principal,
        { title },
        { id, history: copySharedHistory(shown, children) },
      );
    });
  }

  private storeLink(
    principal: Principal,
    { id, sessionId, files }: Pick<ShareRow, "id" | "sessionId" | "files">,
    terms: NewShare,
  ): Promise<TitledShare> {
    const { database, writer } = this.deps.store;
    const { audience, detail, childTranscripts, comments, live, expiresAt } = terms;
    return this.asOwner(principal, sessionId, async (agent) => {
      const { rootId } = agent.session;
      if (audience === "public" && !(await this.deps.sharing.allowsPublicLinks())) {
        throw new Problem(
          403,
          "An admin has turned public links off. Share with the team instead.",
        );
      }
      if ((await rows.readShares(database, rootId)).length >= MAX_LINKS_PER_CHAT) {
        const limit = pluralize(MAX_LINKS_PER_CHAT, "link");
        throw new Problem(409, `This chat has ${limit}, which is the limit. Revoke one first.`);
      }
      return writer.commit((tx) => {
        if (expiresAt !== null && expiresAt <= tx.now) {
          throw new Problem(400, "expiresAt: must be in the future");
        }
        const share = {
          id,
          rootId,
          sessionId,
          creatorId: principal.id,
          audience,
          detail,
          childTranscripts,
          comments,
          frozenAt: live ? null : tx.now,
          expiresAt,
          files,
          createdAt: tx.now,
        };
        rows.storeShare(tx, agent, share);
        recordAuditEvent(tx, agent.tree, principal, {
          action: "share.created",
          target: sessionId,
          detail: [
            audience,
            detail,
            live ? "live" : "frozen",
            ...(comments ? ["comments"] : []),
          ].join(", "),
        });
        return this.titled(share, agent);
      });
    });
  }

  private titled(share: ShareRow, shared: Agent): TitledShare {
    return { ...share, title: this.deps.projection.session(shared).title };
  }

  private asOwner<Result>(
    principal: Principal,
    sessionId: string,
    work: (agent: Agent) => Promise<Result>,
  ): Promise<Result> {
    return withAuthorizedSession(this.deps.trees, principal, "own", sessionId, work);
  }
}

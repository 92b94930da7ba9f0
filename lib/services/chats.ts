import { recordAuditEvent } from "@/lib/access/audit";
import { withAuthorizedSession } from "@/lib/access/authorized-session";
import { authorize } from "@/lib/access/policy";
import type { TeamProjection } from "@/lib/access/projection";
import { acceptFromPerson } from "@/lib/activations/input";
import { MAX_TITLE_CHARS } from "@/lib/domain/limits";
import { actorOf, type Principal } from "@/lib/domain/principal";
import type * as request from "@/lib/domain/requests";
import type { Session } from "@/lib/domain/session";
import type { ChatListFeed } from "@/lib/live/chat-list-feed";
import type { StreamRegistry } from "@/lib/live/stream-registry";
import { NO_MODEL_MESSAGE, type Models } from "@/lib/models/model";
import type { Launcher } from "@/lib/recipes/launch";
import { storeVersions } from "@/lib/recipes/versions";
import { readTeam } from "@/lib/store/people";
import { findChatByInputId, readChatOf } from "@/lib/store/queries";
import type { Store } from "@/lib/store/store";
import type { MessageInit, SessionPatch } from "@/lib/store/transaction";
import { isChild, type Agent } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import { getOrCreate } from "@/lib/util/maps";
import { Problem } from "@/lib/util/problem";
import { asTitle, pluralize } from "@/lib/util/text";

interface ChatsDeps {
  store: Store;
  trees: TreeCache;
  streams: StreamRegistry;
  feed: ChatListFeed;
  projection: TeamProjection;
  models: Models;
  launcher: Launcher;
}

interface ChatOrigin {
  /** If the chat with this id is stored already, it is the answer. */
  id?: string;
  history?: MessageInit[];
}

/** Creates, configures and deletes chats. What happens inside one belongs to `Sessions`. */
export class Chats {
  /** By owner and `promptId`, for a repeat that arrives before the first is stored. */
  private readonly starting = new Map<string, Promise<Session>>();

  constructor(private readonly deps: ChatsDeps) {}

  async create(
    principal: Principal,
    chat: request.NewChat,
    origin: ChatOrigin = {},
  ): Promise<Session> {
    authorize(principal, { action: "create-chat" });
    if (origin.id !== undefined && (await readChatOf(this.deps.store.database, origin.id))) {
      return this.read(principal, origin.id);
    }
    const { promptId } = chat;
    if (promptId === undefined) return this.storeChat(principal, chat, origin);
    const key = `${principal.id}/${promptId}`;
    return getOrCreate(this.starting, key, () =>
      findChatByInputId(this.deps.store.database, principal.id, promptId)
        .then((id) => (id ? this.read(principal, id) : this.storeChat(principal, chat, origin)))
        .finally(() => this.starting.delete(key)),
    );
  }

  update(principal: Principal, id: string, changes: request.ChatUpdate): Promise<Session> {
    const { store, trees, streams, feed, projection } = this.deps;
    const changesAccess = changes.visibility !== undefined || changes.memberIds !== undefined;
    return withAuthorizedSession(
      trees,
      principal,
      changesAccess ? "own" : "write",
      id,
      async (agent) => {
        refuseChild(agent, "A child keeps the settings that it was started with.");
        const patch = await this.validatedPatch(changes, agent.session.memberIds);
        const before = agent.session;
        await store.writer.commit((tx) => {
          refuseIfChanged(projection.session(agent), changes.expected);
          tx.updateSession(agent, patch);
          if (!changesAccess) return;
          const detail = audienceOf(agent.session);
          recordAuditEvent(tx, agent.tree, principal, {
            action: "chat.access-changed",
            target: id,
            detail,
          });
        });
        if (changesAccess) {
          feed.noteAccess(agent, before);
          await streams.recheck();
        }
        return projection.session(agent);
      },
    );
  }

  remove(principal: Principal, id: string): Promise<void> {
    return withAuthorizedSession(this.deps.trees, principal, "own", id, async (agent) => {
      refuseChild(agent, "A child is deleted only with its chat. It can be stopped on its own.");
      await this.deps.store.writer.commit((tx) => {
        recordAuditEvent(tx, agent.tree, principal, { action: "chat.deleted", target: id });
        tx.deleteTree(agent.tree);
      });
      // A frozen link's stream is not told of commits, so it has to be rechecked.
      await this.deps.streams.recheck();
    });
  }

  private read(principal: Principal, id: string): Promise<Session> {
    const { trees, projection } = this.deps;
    return withAuthorizedSession(trees, principal, "read", id, (chat) => projection.session(chat));
  }

  private async storeChat(
    principal: Principal,
    chat: request.NewChat,
    { id: givenId, history = [] }: ChatOrigin,
  ): Promise<Session> {
    const settings = await this.validatedPatch(chat, []);
    const { launcher, models } = this.deps;
    const { title, prompt, model, tools, setup, versions = [] } = await launcher.forChat(chat);
    if (prompt && !(settings.model ?? model ?? models.defaultModel()))
      throw new Problem(409, NO_MODEL_MESSAGE);
    const agent = await this.deps.store.writer.commit((tx) => {
      const id = givenId ?? tx.newId();
      const created = tx.createChat({
        id,
        rootId: id,
        parentId: null,
        ownerId: principal.id,
        persona: "chat",
        tools: tools ?? null,
        setup,
        inheritedSeq: 0,
        execution: null,
        visibility: "private",
        title: title ?? null,
        model: model ?? null,
        delegation: "background",
      });
      tx.updateSession(created, { ...settings, approvals: chat.approvals ?? "ask" });
      for (const message of history) tx.append(created, message);
      storeVersions(tx, created.tree, versions);
      if (prompt) {
        acceptFromPerson(
          tx,
          created,
          actorOf(principal),
          { id: chat.promptId ?? tx.newId(), text: prompt },
          "steer",
        );
      }
      return created;
    });
    return this.deps.projection.session(agent);
  }

  /** Only the fields that were given. */
  private async validatedPatch(
    changes: request.ChatChanges,
    members: string[],
  ): Promise<SessionPatch> {
    const { title, model, effort, delegation, answers, visibility, memberIds } = changes;
    if (model !== undefined) this.deps.models.check(model);
    return {
      ...(title && { title: asTitle(title, MAX_TITLE_CHARS), isNamed: true }),
      ...(model && { model }),
      ...(effort !== undefined && { effort }),
      ...(delegation && { delegation }),
      ...(answers && { answers }),
      ...(visibility && { visibility }),
      ...(memberIds && { memberIds: await this.validMemberIds(memberIds, members) }),
    };
  }

  /** Refuses a stranger, but just drops one of the present `members` who has left the team. */
  private async validMemberIds(ids: string[], members: string[]): Promise<string[]> {
    const team = new Set((await readTeam(this.deps.store.database)).map((person) => person.id));
    const stranger = ids.find((id) => !team.has(id) && !members.includes(id));
    if (stranger === undefined) return [...new Set(ids)].filter((id) => team.has(id));
    throw new Problem(400, `memberIds: nobody in the team has the id "${stranger}".`);
  }
}

function refuseChild(agent: Agent, why: string): void {
  if (isChild(agent)) throw new Problem(409, why);
}

function refuseIfChanged(chat: Session, expected: request.ChatUpdate["expected"] = {}): void {
  const { title = chat.title, visibility = chat.visibility, memberIds = chat.memberIds } = expected;
  if (title !== chat.title) {
    throw new Problem(409, `This chat was renamed to “${chat.title}” in the meantime.`);
  }
  const hasSameMembers = memberIds.toSorted().join() === chat.memberIds.toSorted().join();
  if (visibility === chat.visibility && hasSameMembers) return;
  throw new Problem(
    409,
    "Who can see this chat has changed in the meantime. Check it, and try again.",
  );
}

function audienceOf({ visibility, memberIds }: Agent["session"]): string {
  if (visibility === "team") return "the whole team";
  return `its owner and ${pluralize(memberIds.length, "other person", "other people")}`;
}

import { recordAuditEvent } from "@/lib/access/audit";
import { withAuthorizedSession } from "@/lib/access/authorized-session";
import { authorize, mayRead, type ChatAction } from "@/lib/access/policy";
import type { TeamProjection } from "@/lib/access/projection";
import type { SessionReader } from "@/lib/access/session-reader";
import { acceptFromPerson, type AttachedFiles } from "@/lib/activations/input";
import type { ActivationManager } from "@/lib/activations/manager";
import type { SnapshotEvent } from "@/lib/domain/events";
import { MAX_TITLE_CHARS } from "@/lib/domain/limits";
import { mentionsAgent, findMentions } from "@/lib/domain/mentions";
import type { MessagePage } from "@/lib/domain/message";
import { actorOf, type Principal } from "@/lib/domain/principal";
import type { UsedRecipe } from "@/lib/domain/recipes";
import type * as request from "@/lib/domain/requests";
import type { Child, Session } from "@/lib/domain/session";
import type { Reader } from "@/lib/domain/shares";
import type { ChatListFeed } from "@/lib/live/chat-list-feed";
import type { LiveHub } from "@/lib/live/hub";
import type { PresenceTracker } from "@/lib/live/presence";
import type { StreamRegistry } from "@/lib/live/stream-registry";
import { NO_MODEL_MESSAGE, type Models } from "@/lib/models/model";
import type { Launcher } from "@/lib/recipes/launch";
import { storeVersions, readStoredVersion } from "@/lib/recipes/versions";
import { unarchive } from "@/lib/store/marks";
import { readTeam } from "@/lib/store/people";
import { findChatByInputId, readMessages, wasInputAccepted } from "@/lib/store/queries";
import type { Store } from "@/lib/store/store";
import type { MessageInit, SessionPatch } from "@/lib/store/transaction";
import { isChild, type Agent, type ChildAgent } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import { Problem } from "@/lib/util/problem";
import { asTitle, pluralize } from "@/lib/util/text";
import type { TitleGenerator } from "./sessions/title-generator";

interface SessionsDeps {
  store: Store;
  trees: TreeCache;
  manager: ActivationManager;
  hub: LiveHub;
  streams: StreamRegistry;
  feed: ChatListFeed;
  presence: PresenceTracker;
  titles?: TitleGenerator;
  projection: TeamProjection;
  sessionReader: SessionReader;
  models: Models;
  launcher: Launcher;
  newId: () => string;
}

/** All that a principal can do with sessions: the policy on the way in, the projection on the way out. */
export class Sessions {
  /** By owner and `promptId`, for a repeat that arrives before the first is stored. */
  private readonly starting = new Map<string, Promise<Session>>();

  constructor(private readonly deps: SessionsDeps) {}

  async createChat(
    principal: Principal,
    chat: request.NewChat,
    history: MessageInit[] = [],
  ): Promise<Session> {
    authorize(principal, { action: "create-chat" });
    const { promptId } = chat;
    if (promptId === undefined) return this.storeChat(principal, chat, history);
    const key = `${principal.id}/${promptId}`;
    const started =
      this.starting.get(key) ??
      findChatByInputId(this.deps.store.database, principal.id, promptId)
        .then((id) => (id ? this.get(principal, id) : this.storeChat(principal, chat, history)))
        .finally(() => this.starting.delete(key));
    this.starting.set(key, started);
    return started;
  }

  private async storeChat(
    principal: Principal,
    chat: request.NewChat,
    history: MessageInit[],
  ): Promise<Session> {
    const settings = await this.validatedPatch(chat, []);
    const { launcher, models } = this.deps;
    const { title, prompt, model, tools, setup, versions = [] } = await launcher.forChat(chat);
    if (prompt && !(settings.model ?? model ?? models.defaultModel()))
      throw new Problem(409, NO_MODEL_MESSAGE);
    const agent = await this.deps.store.writer.commit((tx) => {
      const id = tx.newId();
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

  get(reader: Reader, id: string): Promise<Session> {
    return this.deps.sessionReader.withSession(reader, "read", id, (agent, projection) =>
      projection.session(agent),
    );
  }

  recipe(principal: Principal, id: string): Promise<UsedRecipe> {
    return this.authorized(principal, "inspect", id, async ({ session, tree }) => {
      if (!session.setup?.recipe) throw new Problem(404, "This session runs no recipe.");
      const { title, version, values, activities } = session.setup.recipe;
      const { fileName, source } = await readStoredVersion(this.deps.store.database, tree, version);
      return { title, fileName, source, values, activities };
    });
  }

  update(principal: Principal, id: string, changes: request.ChatChanges): Promise<Session> {
    const { store, streams, feed, projection } = this.deps;
    const changesAccess = changes.visibility !== undefined || changes.memberIds !== undefined;
    return this.authorized(principal, changesAccess ? "own" : "write", id, async (agent) => {
      refuseChild(agent, "A child keeps the settings that it was started with.");
      const patch = await this.validatedPatch(changes, agent.session.memberIds);
      const before = agent.session;
      await store.writer.commit((tx) => {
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
    });
  }

  remove(principal: Principal, id: string): Promise<void> {
    return this.authorized(principal, "own", id, async (agent) => {
      refuseChild(agent, "A child is deleted only with its chat. It can be stopped on its own.");
      await this.deps.store.writer.commit((tx) => {
        recordAuditEvent(tx, agent.tree, principal, { action: "chat.deleted", target: id });
        tx.deleteTree(agent.tree);
      });
      // A frozen link's stream is not told of commits, so it has to be rechecked.
      await this.deps.streams.recheck();
    });
  }

  messages(reader: Reader, id: string, query: request.MessageQuery): Promise<MessagePage> {
    const { store, sessionReader } = this.deps;
    const { view, before, limit } = query;
    return sessionReader.withSession(
      reader,
      view === "agent" ? "inspect" : "read",
      id,
      async (agent, projection) => {
        // Both are read together, so a message that is leaving the inbox shows exactly once.
        const pending = before === undefined ? projection.pending(agent.inbox, view) : [];
        const lastSeq = Math.min(agent.session.lastSeq, (before ?? Infinity) - 1);
        const { rows, next } = await readMessages(store.database, agent, view, lastSeq, limit);
        return {
          messages: [...rows.map((row) => projection.message(row, view)), ...pending],
          next,
        };
      },
    );
  }

  send(
    principal: Principal,
    id: string,
    message: request.NewMessage,
    attached?: AttachedFiles,
  ): Promise<{ id: string }> {
    const { store, manager, titles, newId } = this.deps;
    const { id: messageId = newId(), text, mode = "steer" } = message;
    return this.withWritableAgent(principal, id, async (agent) => {
      const { root } = agent.tree;
      const team = text.includes("@") ? await readTeam(store.database) : [];
      const mentions = findMentions(text, team);
      const named = new Set(mentions.flatMap(({ people }) => people));
      const mentionedIds = team
        .filter((person) => named.has(person) && mayRead(person, root.session))
        .map((person) => person.id);
      const isTalk = agent.session.answers === "mentioned" && !mentionsAgent(mentions);
      if (mentionedIds.length > 0) await unarchive(store.database, mentionedIds, root.id);
      const sent = { id: messageId, text, isTalk, mentionedIds, attached };
      await manager.sendFromPerson(agent, actorOf(principal), sent, mode);
      if (!isTalk && mode !== "quiet" && text.trim()) titles?.generateIfNeeded(agent, text);
      return { id: messageId };
    });
  }

  noteTyping(principal: Principal, id: string): Promise<void> {
    return this.authorized(principal, "write", id, () =>
      this.deps.presence.noteTyping(id, principal),
    );
  }

  withdraw(principal: Principal, id: string, messageId: string): Promise<void> {
    const { manager, store } = this.deps;
    return this.authorized(principal, "write", id, async (agent) => {
      const author = agent.inbox.find((input) => input.id === messageId)?.message.author;
      if (author?.kind === "person" && author.id !== principal.id) {
        authorize(principal, { action: "own", chat: agent.tree.root.session });
      }
      if (await manager.withdraw(agent, messageId)) return;
      throw (await wasInputAccepted(store.database, id, messageId))
        ? new Problem(409, "Only a person's message that is still pending can be removed.")
        : new Problem(404, "This session has no message with this id.");
    });
  }

  stop(principal: Principal, id: string, scope: "turn" | "tree"): Promise<Session> {
    const { manager } = this.deps;
    return this.change(principal, id, (agent) => manager.stop(agent, actorOf(principal), scope));
  }

  resume(principal: Principal, id: string): Promise<Session> {
    return this.change(principal, id, (agent) => this.deps.manager.resume(agent));
  }

  children(reader: Reader, id: string): Promise<{ children: Child[] }> {
    return this.deps.sessionReader.withSession(reader, "read", id, (agent, projection) => ({
      children: agent.children.map((child) => projection.child(child)),
    }));
  }

  startChild(principal: Principal, id: string, child: request.NewChild): Promise<Child> {
    const { manager, projection } = this.deps;
    return this.authorized(principal, "write", id, async ({ tree }) => {
      const person = actorOf(principal);
      const { childId } = await manager.startActivation({ ...child, parentId: id, person });
      return projection.child(tree.agents.get(childId) as ChildAgent);
    });
  }

  watch(reader: Reader, id: string): Promise<ReadableStream<Uint8Array>> {
    const { sessionReader, hub, presence } = this.deps;
    return sessionReader.withSession(reader, "read", id, async (agent, projection) => {
      const events = await hub.watch(agent, projection);
      return reader.kind === "person" ? presence.track(id, reader, events) : events;
    });
  }

  snapshot(reader: Reader, id: string): Promise<SnapshotEvent> {
    const { sessionReader, hub } = this.deps;
    return sessionReader.withSession(reader, "read", id, (agent, projection) =>
      hub.snapshot(agent, projection),
    );
  }

  private authorized<Result>(
    principal: Principal,
    action: ChatAction,
    id: string,
    work: (agent: Agent) => Result | Promise<Result>,
  ): Promise<Result> {
    return withAuthorizedSession(this.deps.trees, principal, action, id, work);
  }

  /** This also finds an external child, so that it can be stopped or can explain a refusal. */
  private withWritableAgent<Result>(
    principal: Principal,
    id: string,
    work: (agent: Agent) => Promise<Result>,
  ): Promise<Result> {
    return this.deps.trees.withAgent(id, (agent) => {
      authorize(principal, { action: "write", chat: agent.tree.root.session });
      return work(agent);
    });
  }

  private change(
    principal: Principal,
    id: string,
    work: (agent: Agent) => Promise<void>,
  ): Promise<Session> {
    return this.withWritableAgent(principal, id, async (agent) => {
      await work(agent);
      return this.deps.projection.session(agent);
    });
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

function audienceOf({ visibility, memberIds }: Agent["session"]): string {
  if (visibility === "team") return "the whole team";
  return `its owner and ${pluralize(memberIds.length, "other person", "other people")}`;
}

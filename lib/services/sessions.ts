import { withAuthorizedSession } from "@/lib/access/authorized-session";
import { authorize, type ChatAction } from "@/lib/access/policy";
import type { TeamProjection } from "@/lib/access/projection";
import type { SessionReader } from "@/lib/access/session-reader";
import type { AttachedFiles } from "@/lib/activations/input";
import type { ActivationManager } from "@/lib/activations/manager";
import type { SnapshotEvent } from "@/lib/domain/events";
import type { MessagePage } from "@/lib/domain/message";
import { actorOf, type Principal } from "@/lib/domain/principal";
import type { UsedRecipe } from "@/lib/domain/recipes";
import type * as request from "@/lib/domain/requests";
import type { Child, Session } from "@/lib/domain/session";
import type { Reader } from "@/lib/domain/shares";
import type { LiveHub } from "@/lib/live/hub";
import type { PresenceTracker } from "@/lib/live/presence";
import { readStoredVersion } from "@/lib/recipes/versions";
import { historyRangesOf } from "@/lib/store/history-ranges";
import { unarchive } from "@/lib/store/marks";
import { findMessageSeq, readMessages, wasInputAccepted } from "@/lib/store/queries";
import type { Store } from "@/lib/store/store";
import { readOutput } from "@/lib/store/tool-outputs";
import type { Agent, ChildAgent } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import { Problem } from "@/lib/util/problem";
import type { Attachments, MessageTarget } from "./attachments";
import { addresseesOf } from "./sessions/addressees";
import type { TitleGenerator } from "./sessions/title-generator";

interface SessionsDeps {
  store: Store;
  trees: TreeCache;
  manager: ActivationManager;
  hub: LiveHub;
  presence: PresenceTracker;
  titles?: TitleGenerator;
  projection: TeamProjection;
  sessionReader: SessionReader;
  attachments: Attachments;
  newId: () => string;
}

/** Reads, messages, stops and resumes a session, whether it is a chat or a child. */
export class Sessions {
  constructor(private readonly deps: SessionsDeps) {}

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

  /** Null while the message is pending, and if there is none with this id. */
  messageSeq(principal: Principal, id: string, messageId: string): Promise<number | null> {
    const { database } = this.deps.store;
    return this.authorized(principal, "read", id, () => findMessageSeq(database, id, messageId));
  }

  /** The whole of a tool's answer that was too long for its message. */
  toolOutput(principal: Principal, id: string, callId: string): Promise<string> {
    return this.authorized(principal, "read", id, async ({ session }) => {
      const found = await readOutput(this.deps.store.database, historyRangesOf(session), callId);
      if (found) return found.text;
      throw new Problem(404, "This session has no long answer to a call with this id.");
    });
  }

  /** Sends a message with the uploads that it names. If it is refused, they can be sent again. */
  async send(
    principal: Principal,
    id: string,
    message: request.NewMessage,
  ): Promise<{ id: string }> {
    const { id: messageId = this.deps.newId(), attachments: uploadIds = [] } = message;
    const target = { sessionId: id, messageId };
    const accept = (attached?: AttachedFiles): Promise<void> =>
      this.accept(principal, target, message, attached);
    if (uploadIds.length === 0) await accept();
    else await this.deps.attachments.attach(principal, target, uploadIds, accept);
    return { id: messageId };
  }

  noteTyping(principal: Principal, id: string): Promise<void> {
    return this.authorized(principal, "write", id, () =>
      this.deps.presence.noteTyping(id, principal),
    );
  }

  withdraw(principal: Principal, id: string, messageId: string): Promise<void> {
    const { manager, store, attachments } = this.deps;
    return this.authorized(principal, "write", id, async (agent) => {
      const input = agent.inbox.find((pending) => pending.id === messageId);
      const author = input?.message.author;
      if (author?.kind === "person" && author.id !== principal.id) {
        authorize(principal, { action: "own", chat: agent.tree.root.session });
      }
      if (input && (await manager.withdraw(agent, messageId))) {
        const files = input.message.notes.attachments;
        if (files) await attachments.takeBack(agent.tree, files, input.acceptedAt);
        return;
      }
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

  wake(principal: Principal, id: string): Promise<Session> {
    return this.authorized(principal, "write", id, async (agent) => {
      await this.deps.manager.readNow(agent);
      return this.deps.projection.session(agent);
    });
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

  private accept(
    principal: Principal,
    { sessionId, messageId }: MessageTarget,
    { text, mode = "steer", talk }: request.NewMessage,
    attached?: AttachedFiles,
  ): Promise<void> {
    const { store, manager, titles } = this.deps;
    return this.withWritableAgent(principal, sessionId, async (agent) => {
      if (talk && agent.parent) throw new Problem(400, "talk: a child reads every message");
      const addressees = await addresseesOf(store.database, agent, text);
      const { mentionedIds } = addressees;
      const isTalk = talk || addressees.isTalk;
      if (mentionedIds.length > 0)
        await unarchive(store.database, mentionedIds, agent.tree.root.id);
      const sent = { id: messageId, text, isTalk, mentionedIds, attached };
      await manager.sendFromPerson(agent, actorOf(principal), sent, mode);
      if (!isTalk && mode !== "quiet" && text.trim()) titles?.generateIfNeeded(agent, text);
    });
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
}

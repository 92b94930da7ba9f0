import { withAuthorizedSession } from "@/lib/access/authorized-session";
import { projectBranchVersions } from "@/lib/access/branch-projection";
import { authorize, readableBy } from "@/lib/access/policy";
import { acceptFromPerson, type AttachedFiles } from "@/lib/activations/input";
import { branchNote, branchPoint } from "@/lib/agent/chat/branch-point";
import { noteAsker } from "@/lib/agent/context/facts";
import { wakeChat } from "@/lib/agent/turns";
import type { BranchRecord, MessageRow, SessionSettings } from "@/lib/db/schema/trees";
import { MAX_BRANCH_DEPTH, type ChatVersions } from "@/lib/domain/branches";
import { MAX_TITLE_CHARS } from "@/lib/domain/limits";
import { toolCallsOf } from "@/lib/domain/message";
import { actorOf, type Principal } from "@/lib/domain/principal";
import type { NewBranch } from "@/lib/domain/requests";
import type { Session } from "@/lib/domain/session";
import { isKept } from "@/lib/domain/shown-files";
import type { StoredMessage } from "@/lib/domain/stored-parts";
import { inheritVersions } from "@/lib/recipes/versions";
import {
  clipRanges,
  findBranchByKey,
  readBranchFamily,
  historyRangesOf,
} from "@/lib/store/history-ranges";
import type { Store } from "@/lib/store/store";
import type { Transaction } from "@/lib/store/transaction";
import { isChild, type Agent } from "@/lib/store/tree";
import { noSuchSession, type TreeCache } from "@/lib/store/tree-cache";
import type { Workspaces } from "@/lib/tools/workspace/workspaces";
import { required } from "@/lib/util/assert";
import { sha256Hex } from "@/lib/util/digest";
import { getOrCreate } from "@/lib/util/maps";
import { Problem } from "@/lib/util/problem";
import { SerialQueue } from "@/lib/util/serial-queue";
import { asTitle } from "@/lib/util/text";
import { attachmentListing, workspacePathOf } from "./attachments/listing";
import type { Sessions } from "./sessions";
import { addresseesOf } from "./sessions/addressees";

const KEY_CHARS = 20;
const TITLE_ENDING = / \(branch(?: \d+)?\)$/;

interface BranchesDeps {
  store: Store;
  trees: TreeCache;
  sessions: Sessions;
  workspaces: Workspaces;
  newId: () => string;
}

/** Editing a message or regenerating a reply, in a new chat that leaves the original as it is. */
export class Branches {
  /** By the request's key, for a repeat that arrives before the first is stored. */
  private readonly starting = new Map<string, Promise<string>>();
  private readonly naming = new SerialQueue();

  constructor(private readonly deps: BranchesDeps) {}

  /** A repeated request finds what the first one made. */
  async create(principal: Principal, chatId: string, request: NewBranch): Promise<Session> {
    const key = sha256Hex(JSON.stringify([chatId, principal.id, request.id]), KEY_CHARS);
    const started = getOrCreate(this.starting, key, () =>
      this.startOnce(principal, chatId, key, request).finally(() => this.starting.delete(key)),
    );
    return this.deps.sessions.get(principal, await started);
  }

  versions(principal: Principal, id: string): Promise<ChatVersions> {
    return withAuthorizedSession(this.deps.trees, principal, "read", id, async ({ session }) => {
      return projectBranchVersions(
        session,
        await readBranchFamily(this.deps.store.database, session, readableBy(principal)),
      );
    });
  }

  private startOnce(
    principal: Principal,
    chatId: string,
    key: string,
    request: NewBranch,
  ): Promise<string> {
    return withAuthorizedSession(this.deps.trees, principal, "write", chatId, async (original) => {
      if (isChild(original)) throw new Problem(409, "Only a chat can branch, not a child.");
      const earlier = await findBranchByKey(this.deps.store.database, original.session, key);
      return earlier?.id ?? this.start(principal, original, key, request);
    });
  }

  /** The id is always new, since a deleted branch's rows stay for the branches that inherit them. */
  private async start(
    principal: Principal,
    original: Agent,
    requestKey: string,
    { seq, text }: NewBranch,
  ): Promise<string> {
    const id = this.deps.newId();
    const history = [...(await this.deps.trees.historyOf(original))];
    const inheritedSeq = branchPoint(history, seq, text !== undefined);
    const replaced = required(history[seq - 1], "branchPoint refuses a seq that has no row");
    const attached = text === undefined ? undefined : attachedTo(replaced);
    if (text?.trim() === "" && !attached) throw new Problem(400, "text: must not be empty");
    const lineage = lineageOf(original, inheritedSeq, { seq, requestKey });
    const carried = history.slice(0, text === undefined ? inheritedSeq : seq);
    const later = [...history.slice(carried.length), ...original.inbox.map((one) => one.message)];
    const wanted = {
      digests: carried.flatMap(snapshotsIn),
      excludedPaths: later.flatMap(attachedPaths),
    };
    const addressees = await addresseesOf(this.deps.store.database, original, text ?? "");

    await this.deps.workspaces.copy(original.tree, id, wanted, ({ hasFiles, skippedPaths }) =>
      this.storeUnderOwnTitle(original, (tx) => {
        if (original.tree.deleted) throw noSuchSession();
        // Access may have changed while the files were copied.
        authorize(principal, { action: "write", chat: original.session });
        const branch = tx.createChat({ ...settingsOf(original, id, inheritedSeq), ...lineage });
        const { memberIds, answers, approvals, cwd, sentTools, setup } = original.session;
        tx.updateSession(branch, { memberIds, answers, approvals, cwd, sentTools });
        noteAsker(tx, branch, history.slice(0, inheritedSeq));
        if (setup) inheritVersions(tx, branch.tree, original.tree);
        const note = branchNote(history.slice(0, inheritedSeq), {
          hasChildren: original.children.some(({ entry }) => entry.afterSeq < inheritedSeq),
          hasChangedFiles: hasFiles && later.some(({ parts }) => toolCallsOf(parts).length > 0),
          skippedPaths,
        });
        if (note) tx.append(branch, note);
        if (text === undefined) wakeChat(tx, branch);
        else {
          const edited = { id: tx.newId(), text, attached, ...addressees };
          acceptFromPerson(tx, branch, actorOf(principal), edited, "steer");
        }
        return branch;
      }),
    );
    return id;
  }

  /** Stores the branch that `create` makes, and numbers its title if a relative has the same. */
  private storeUnderOwnTitle(original: Agent, create: (tx: Transaction) => Agent): Promise<void> {
    const { database, writer } = this.deps.store;
    return this.naming.run(async () => {
      const family = await readBranchFamily(database, original.session);
      const taken = new Set(family.map(({ title }) => title));
      await writer.commit((tx) => {
        const branch = create(tx);
        const { title } = branch.session;
        if (title) tx.updateSession(branch, { title: freeTitle(title, taken) });
      });
    });
  }
}

/** "Plans", or else "Plans (branch)", then "Plans (branch 2)". */
function freeTitle(wanted: string, taken: Set<string | null>): string {
  const stem = wanted.replace(TITLE_ENDING, "");
  let title = wanted;
  for (let number = 1; taken.has(title); number++) {
    const ending = number === 1 ? " (branch)" : ` (branch ${number})`;
    title = asTitle(stem, MAX_TITLE_CHARS - ending.length) + ending;
  }
  return title;
}

/** It has the original's owner and readers, so that branching gives nobody a right they lacked. */
function settingsOf({ session }: Agent, id: string, inheritedSeq: number): SessionSettings {
  const { ownerId, visibility, persona, tools, setup, model, effort, delegation, title } = session;
  return {
    id,
    rootId: id,
    parentId: null,
    execution: null,
    inheritedSeq,
    // A branch that inherits nothing has none of the messages that the old title describes.
    title: inheritedSeq > 0 ? title : null,
    ownerId,
    visibility,
    persona,
    tools,
    setup,
    model,
    effort,
    delegation,
  };
}

function lineageOf(
  { session }: Agent,
  inheritedSeq: number,
  request: Pick<BranchRecord, "seq" | "requestKey">,
): Pick<SessionSettings, "familyId" | "branch"> {
  const sources = clipRanges(historyRangesOf(session), inheritedSeq);
  if (sources.length > MAX_BRANCH_DEPTH) {
    throw new Problem(409, `A chat can be at most ${MAX_BRANCH_DEPTH} branches deep.`);
  }
  const branch = { sources, chatId: session.id, ...request };
  return { familyId: session.familyId ?? session.id, branch };
}

function attachedTo({ notes: { attachments }, parts }: MessageRow): AttachedFiles | undefined {
  const pictures = parts.filter((part) => part.type === "image");
  return attachments && { attachments, parts: [attachmentListing(attachments), ...pictures] };
}

function snapshotsIn({ parts, notes: { attachments = [], files = [] } }: StoredMessage): string[] {
  const pictures = parts.flatMap((part) => (part.type === "image" ? [part.file] : []));
  return [
    ...pictures,
    ...[...attachments, ...files.filter(isKept)].flatMap(({ digest }) => digest ?? []),
  ];
}

function attachedPaths({ notes: { attachments = [] } }: StoredMessage): string[] {
  return attachments.map(workspacePathOf);
}

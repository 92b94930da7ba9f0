import { withAuthorizedSession } from "@/lib/access/authorized-session";
import { authorize } from "@/lib/access/policy";
import type { SessionReader } from "@/lib/access/session-reader";
import type { AttachedFiles } from "@/lib/activations/input";
import type { Database } from "@/lib/db/connection";
import type { UploadRow } from "@/lib/db/schema/uploads";
import { MAX_IMAGES_PER_MESSAGE, type Attachment } from "@/lib/domain/attachments";
import { rasterTypeOf } from "@/lib/domain/files";
import type { ImagePart } from "@/lib/domain/message";
import type { Principal } from "@/lib/domain/principal";
import type { Reader } from "@/lib/domain/shares";
import { readAttachment } from "@/lib/store/attachments";
import { wasInputAccepted } from "@/lib/store/queries";
import type { Tree } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import type { Documents } from "@/lib/tools/documents/documents";
import { formatPages, Pictures } from "@/lib/tools/documents/pictures";
import type { Bytes, FileStore } from "@/lib/tools/workspace/file-store";
import type { Workspaces } from "@/lib/tools/workspace/workspaces";
import type { Clock } from "@/lib/util/clock";
import { errorLogFields } from "@/lib/util/error-log-fields";
import { FairSemaphore } from "@/lib/util/fair-semaphore";
import type { Log } from "@/lib/util/log";
import { isProblem, Problem } from "@/lib/util/problem";
import { joinWarnings } from "./attachments/inspection";
import { attachmentListing } from "./attachments/listing";
import { UploadMover } from "./attachments/upload-mover";
import { UploadReceiver } from "./attachments/upload-receiver";
import type { UnpackUpload, UploadSource } from "./attachments/upload-source";
import { UploadStaging } from "./attachments/upload-staging";

const SWEEP_MS = 3_600_000;

export interface MessageTarget {
  sessionId: string;
  messageId: string;
}

interface NamedFile {
  name: string;
  bytes: Bytes;
}

interface AttachmentsDeps {
  trees: TreeCache;
  sessionReader: SessionReader;
  database: Database;
  fileStore: FileStore;
  workspaces: Workspaces;
  documents: Documents;
  unpackUpload: UnpackUpload;
  clock: Clock;
  newId: () => string;
  log: Log;
}

/** An upload belongs to its maker alone, until one message takes it into a chat's workspace. */
export class Attachments {
  private readonly staging: UploadStaging;
  /** A folder or a document is held in memory while it is read. */
  private readonly receiving = new FairSemaphore<string>(6, 3);
  /** One use of a person's uploads at a time, so that no two messages take the same one. */
  private readonly using = new FairSemaphore<string>(Infinity, 1);
  private cancelSweep = (): void => {};

  constructor(private readonly deps: AttachmentsDeps) {
    this.staging = new UploadStaging(deps.fileStore, deps.database, deps.clock, deps.newId);
  }

  /** The size of the largest file that this server takes. */
  get maxUploadBytes(): number {
    return this.deps.workspaces.limits.uploadBytes;
  }

  async upload(
    principal: Principal,
    source: UploadSource,
    signal: AbortSignal,
  ): Promise<Attachment> {
    authorize(principal, { action: "create-chat" });
    const work = (): Promise<Attachment> =>
      this.staging.add(principal.id, async (draft) => {
        const received = await new UploadReceiver(this.deps, draft, signal).receive(source);
        signal.throwIfAborted();
        return received;
      });
    return this.receiving.run(principal.id, signal, work).catch((error: unknown) => {
      throw signal.aborted ? new Problem(400, "The upload was cancelled.") : error;
    });
  }

  remove({ id: ownerId }: Principal, id: string): Promise<void> {
    return this.withOwnerLock(ownerId, async () => {
      await this.requireUnsent(ownerId, id);
      await this.staging.remove(id);
    });
  }

  /**
   * Moves uploads into the session's workspace, and calls `send` to store their message. It moves
   * them back if that fails, and does nothing if the message is already stored.
   */
  attach(
    principal: Principal,
    target: MessageTarget,
    uploadIds: string[],
    send: (attached: AttachedFiles) => Promise<void>,
  ): Promise<void> {
    const { trees, database } = this.deps;
    const { sessionId, messageId } = target;
    const ids = new Set(uploadIds);
    return withAuthorizedSession(trees, principal, "write", sessionId, ({ tree, trial }) =>
      this.withOwnerLock(principal.id, async () => {
        if (trial) throw new Problem(409, "A trial takes no attachments. Add them in the chat.");
        if (await wasInputAccepted(database, sessionId, messageId)) return;
        const rows: UploadRow[] = [];
        for (const id of ids) rows.push(await this.requireUnsent(principal.id, id));
        try {
          await send(await this.deliver(tree, rows, target));
        } finally {
          for (const id of ids) await this.resolvePlacement(principal.id, id).catch(this.report);
        }
      }),
    );
  }

  /** Removes the files of a message that has been withdrawn. */
  async takeBack(tree: Tree, attachments: Attachment[], sentAt: number): Promise<void> {
    for (const attachment of attachments) await this.moverFor(tree).remove(attachment, sentAt);
  }

  /** An attachment as it was sent, whatever agents have done since. A folder is a zip. */
  readOriginal(
    principal: Principal,
    sessionId: string,
    id: string,
  ): Promise<{ name: string; chunks: AsyncGenerator<Bytes, void> }> {
    const { trees, database, workspaces } = this.deps;
    return withAuthorizedSession(trees, principal, "read", sessionId, async (agent) => {
      const found = await readAttachment(database, agent, id);
      if (!found?.digest) throw new Problem(404, "This session keeps no such attachment.");
      const name = found.kind === "folder" ? `${found.name}.zip` : found.name;
      return { name, chunks: workspaces.usedBy(agent).snapshots.readChunks(found.digest) };
    });
  }

  /** An attached image, as the model was shown it. */
  readPicture(reader: Reader, sessionId: string, id: string): Promise<NamedFile> {
    const { trees, sessionReader, database, workspaces } = this.deps;
    return sessionReader.withSession(
      reader,
      "read",
      sessionId,
      async (agent, { hidesArguments }) => {
        const found = hidesArguments ? undefined : await readAttachment(database, agent, id);
        const picture = found?.picture;
        if (!picture) throw new Problem(404, "This session has no such picture.");
        // A frozen link's tree is a copy, and the files go with the real one.
        const bytes = await trees.withSession(sessionId, ({ tree }) =>
          workspaces.usedBy(tree.root).snapshots.read(picture),
        );
        // A picture that was reduced is a JPEG, whatever it was before.
        const isRenamed = rasterTypeOf(bytes) === "image/jpeg" && !/\.jpe?g$/i.test(found.name);
        return { name: isRenamed ? `${found.name}.jpg` : found.name, bytes };
      },
    );
  }

  /** Removes expired uploads, now and every hour until `close`. */
  startSweeping(): void {
    this.staging.removeExpired().catch(this.report);
    this.cancelSweep = this.deps.clock.after(SWEEP_MS, () => this.startSweeping());
  }

  close(): void {
    this.cancelSweep();
  }

  private withOwnerLock<Result>(ownerId: string, work: () => Promise<Result>): Promise<Result> {
    return this.using.run(ownerId, new AbortController().signal, work);
  }

  private async deliver(
    tree: Tree,
    rows: UploadRow[],
    message: MessageTarget,
  ): Promise<AttachedFiles> {
    const images = rows.map((row) => row.attachment).filter(({ kind }) => kind === "image");
    if (images.length > MAX_IMAGES_PER_MESSAGE) {
      const limit = `A message can show the model ${MAX_IMAGES_PER_MESSAGE} images`;
      throw new Problem(400, `${limit}. Send the others in another, or as a folder.`);
    }
    const { documents, fileStore, workspaces } = this.deps;
    const workspace = workspaces.usedBy(tree.root);
    const attachments: Attachment[] = [];
    const shown: ImagePart[] = [];
    const scans: ImagePart[] = [];
    for (const { attachment } of rows) {
      const { id, kind, name, scannedPages } = attachment;
      const sent = { ...attachment, path: await this.moverFor(tree).moveIn(attachment, message) };
      const pictures = new Pictures(
        documents,
        workspace.snapshots,
        new AbortController().signal,
        `upload:${id}`,
      );
      if (kind === "image") {
        const bytes = await fileStore.read(this.staging.pathOf(id, "picture"), Infinity);
        shown.push(await pictures.keep({ bytes }, name));
      } else if (scannedPages) {
        const file = { name, bytes: await workspace.read(sent.path) };
        const room = MAX_IMAGES_PER_MESSAGE - images.length - scans.length;
        const { images: pages, unshown } = await pictures.showScans(file, scannedPages, room);
        scans.push(...pages);
        sent.warning = joinWarnings(sent.warning, scanRemark(pages.length, unshown));
      }
      attachments.push(sent);
    }
    // `readAttachment` finds an image's picture by its place among the first.
    return { attachments, parts: [attachmentListing(attachments), ...shown, ...scans] };
  }

  private async requireUnsent(ownerId: string, id: string): Promise<UploadRow> {
    const row = await this.resolvePlacement(ownerId, id);
    if (row) return row;
    const why = "It has been sent or removed, or is more than a day old.";
    throw new Problem(404, `You have no upload with the id ${JSON.stringify(id)}. ${why}`);
  }

  /**
   * Ends a placement: the upload is spent if its message was stored, and is moved back if not.
   * Returns the upload if it can still be sent.
   */
  private async resolvePlacement(ownerId: string, id: string): Promise<UploadRow | undefined> {
    const { trees, database } = this.deps;
    const row = await this.staging.find(ownerId, id);
    if (!row?.placement) return row;
    const { sessionId, messageId, path } = row.placement;
    try {
      if (!(await wasInputAccepted(database, sessionId, messageId))) {
        await trees.withSession(sessionId, ({ tree }) =>
          this.moverFor(tree).moveBack(row.attachment, path),
        );
        return row;
      }
    } catch (error) {
      // Anything but that the chat, or the file in it, has been deleted since.
      if (!isProblem(error) || error.status !== 404) throw error;
    }
    await this.staging.remove(id);
    return undefined;
  }

  private moverFor(tree: Tree): UploadMover {
    return new UploadMover(
      this.deps.fileStore,
      this.staging,
      this.deps.workspaces.usedBy(tree.root),
    );
  }

  private readonly report = (error: unknown): void => {
    this.deps.log("upload.cleanup-failed", errorLogFields(error));
  };
}

function scanRemark(shown: number, unshown: number[]): string {
  if (unshown.length > 0) {
    return `The message does not show ${formatPages(unshown)}, which agents can look at.`;
  }
  return `The model is shown ${shown === 1 ? "the scanned page" : "the scanned pages"}.`;
}

import { authorize } from "@/lib/access/policy";
import { withRight } from "@/lib/access/with-right";
import type { Attached } from "@/lib/activations/input";
import { MAX_IMAGES_PER_MESSAGE, type Attachment } from "@/lib/domain/attachments";
import type { Clock } from "@/lib/domain/clock";
import { faultFields } from "@/lib/domain/fault";
import type { Log } from "@/lib/domain/log";
import type { Principal } from "@/lib/domain/principal";
import { isProblem, Problem } from "@/lib/domain/problem";
import type { NewMessage } from "@/lib/domain/requests";
import type { Reader } from "@/lib/domain/shares";
import { readAttachment } from "@/lib/store/attachments";
import type { Database } from "@/lib/store/connection";
import { wasAccepted } from "@/lib/store/queries";
import type { UploadRow } from "@/lib/store/schema/uploads";
import type { Tree } from "@/lib/store/tree";
import { Gate } from "@/lib/domain/gate";
import type { Bytes, FileStore } from "@/lib/tools/workspace/file-store";
import type { Workspaces } from "@/lib/tools/workspace/workspaces";
import type { Engine } from "../../engine";
import { Delivery, keptIdOf } from "./delivery";
import type { Intake, Source } from "./intake";
import { listingOf } from "./listing";
import { Staging } from "./staging";

const SWEEP_MS = 3_600_000;

export interface AttachmentsParts {
  engine: Pick<Engine, "forest" | "sessions" | "reading">;
  database: Database;
  files: FileStore;
  workspaces: Workspaces;
  intake: Intake;
  clock: Clock;
  newId: () => string;
  log: Log;
}

/** An upload belongs to its maker alone, until one message takes it into a chat's workspace. */
export class Attachments {
  private readonly staging: Staging;
  /** An upload is held in memory while it is read. */
  private readonly receiving = new Gate<string>(6, 3);
  /** One use of a person's uploads at a time, so that no two messages take the same one. */
  private readonly using = new Gate<string>(Infinity, 1);
  private cancelSweep = (): void => {};

  constructor(private readonly parts: AttachmentsParts) {
    this.staging = new Staging(parts.files, parts.database, parts.clock, parts.newId);
    this.sweep();
  }

  /** `receive` reads the request body. It is called only once an upload slot is free. */
  async upload(
    principal: Principal,
    receive: () => Promise<Source>,
    signal: AbortSignal,
  ): Promise<Attachment> {
    authorize(principal, { action: "create-chat" });
    const work = async (): Promise<Attachment> =>
      this.staging.add(principal.id, await this.parts.intake(await receive(), signal), signal);
    return this.receiving.pass(principal.id, signal, work).catch((error: unknown) => {
      throw signal.aborted ? new Problem(400, "The upload was cancelled.") : error;
    });
  }

  remove({ id: ownerId }: Principal, id: string): Promise<void> {
    return this.inTurn(ownerId, async () => {
      await this.unsent(ownerId, id);
      await this.staging.remove(id);
    });
  }

  /** Sends a message with the uploads that it names. If it is refused, they can be sent again. */
  send(principal: Principal, sessionId: string, message: NewMessage): Promise<{ id: string }> {
    const { engine, database, newId } = this.parts;
    if (!message.attachments?.length) return engine.sessions.send(principal, sessionId, message);
    const { id = newId() } = message;
    const ids = [...new Set(message.attachments)];
    return withRight(engine.forest, principal, "write", sessionId, ({ tree }) => {
      return this.inTurn(principal.id, async () => {
        if (await wasAccepted(database, sessionId, id)) return { id };
        const rows: UploadRow[] = [];
        for (const uploadId of ids) rows.push(await this.unsent(principal.id, uploadId));
        try {
          const attached = await this.deliver(tree, rows, { sessionId, messageId: id });
          return await engine.sessions.send(principal, sessionId, { ...message, id }, attached);
        } finally {
          for (const uploadId of ids) await this.settle(principal.id, uploadId).catch(this.report);
        }
      });
    });
  }

  /** An attached image, as the model was shown it. */
  picture(reader: Reader, sessionId: string, id: string): Promise<{ name: string; bytes: Bytes }> {
    const { engine, database, workspaces } = this.parts;
    return engine.reading.use(reader, "read", sessionId, async (agent, { hidesArguments }) => {
      const found = hidesArguments ? undefined : await readAttachment(database, agent, id);
      if (found?.kind !== "image") throw new Problem(404, "This session has no such picture.");
      // A frozen link's tree is a copy, and the files go with the real one.
      const bytes = await engine.forest.use(sessionId, ({ tree }) =>
        workspaces.of(tree).readKept(keptIdOf(id)),
      );
      return { name: found.name, bytes };
    });
  }

  close(): void {
    this.cancelSweep();
  }

  private inTurn<Result>(ownerId: string, work: () => Promise<Result>): Promise<Result> {
    return this.using.pass(ownerId, new AbortController().signal, work);
  }

  private async deliver(
    tree: Tree,
    rows: UploadRow[],
    message: { sessionId: string; messageId: string },
  ): Promise<Attached> {
    const images = rows.map((row) => row.attachment).filter(({ kind }) => kind === "image");
    if (images.length > MAX_IMAGES_PER_MESSAGE) {
      const limit = `A message can show the model ${MAX_IMAGES_PER_MESSAGE} images`;
      throw new Problem(400, `${limit}. Send the others in another, or as a folder.`);
    }
    const delivery = this.deliveryTo(tree);
    const attachments: Attachment[] = [];
    for (const { attachment } of rows) {
      attachments.push({ ...attachment, path: await delivery.moveIn(attachment, message) });
    }
    const attached: Attached = { attachments, parts: [listingOf(attachments)] };
    for (const image of images) attached.parts.push(await delivery.keepPicture(image));
    return attached;
  }

  private async unsent(ownerId: string, id: string): Promise<UploadRow> {
    const row = await this.settle(ownerId, id);
    if (row) return row;
    const why = "It has been sent or removed, or is more than a day old.";
    throw new Problem(404, `You have no upload with the id ${JSON.stringify(id)}. ${why}`);
  }

  /**
   * Ends a placement: the upload is spent if its message was stored, and is moved back if not.
   * Returns the upload if it can still be sent.
   */
  private async settle(ownerId: string, id: string): Promise<UploadRow | undefined> {
    const { engine, database } = this.parts;
    const row = await this.staging.find(ownerId, id);
    if (!row?.placement) return row;
    const { sessionId, messageId, path } = row.placement;
    try {
      if (!(await wasAccepted(database, sessionId, messageId))) {
        await engine.forest.use(sessionId, ({ tree }) =>
          this.deliveryTo(tree).moveBack(row.attachment, path),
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

  private deliveryTo(tree: Tree): Delivery {
    return new Delivery(this.parts.files, this.staging, this.parts.workspaces.of(tree));
  }

  private sweep(): void {
    this.staging.removeExpired().catch(this.report);
    this.cancelSweep = this.parts.clock.after(SWEEP_MS, () => this.sweep());
  }

  private readonly report = (error: unknown): void => {
    this.parts.log("upload.cleanup-failed", faultFields(error));
  };
}

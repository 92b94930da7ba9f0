import type { UploadPlacement } from "@/lib/db/schema/uploads";
import { MAX_UPLOAD_BYTES, TEXT_SUFFIX, type Attachment } from "@/lib/domain/attachments";
import { rasterTypeOf, type FileEntry } from "@/lib/domain/files";
import type { ImagePart } from "@/lib/domain/message";
import type { FileStore } from "@/lib/tools/workspace/file-store";
import type { Workspace } from "@/lib/tools/workspace/workspace";
import { required } from "@/lib/util/assert";
import { numberedPath } from "./file-names";
import type { UploadStaging } from "./upload-staging";

/** Moves uploads into a workspace, and back. It renames, so a large folder takes no longer. */
export class UploadMover {
  constructor(
    private readonly files: FileStore,
    private readonly staging: UploadStaging,
    private readonly workspace: Workspace,
  ) {}

  /** Returns the path that it got. The placement is stored first, so that a crash can be undone. */
  async moveIn(attachment: Attachment, message: Omit<UploadPlacement, "path">): Promise<string> {
    let path = "";
    await this.workspace.moveIn(async () => {
      path = await this.freePath(attachment);
      await this.staging.setPlacement(attachment.id, { ...message, path });
      return this.movesOf(attachment, path);
    });
    return path;
  }

  async keepPicture({ id, name }: Attachment): Promise<ImagePart> {
    const bytes = await this.files.read(this.staging.pathOf(id, "picture"), MAX_UPLOAD_BYTES);
    const file = await this.workspace.snapshots.put(bytes, `upload:${id}`);
    const mediaType = required(rasterTypeOf(bytes), "only a raster image has a picture");
    return { type: "image", file, name, mediaType };
  }

  async keepOriginal({ id, name, digest }: Attachment): Promise<void> {
    // Skein 0.1.0 staged no original.
    if (!digest) return;
    const places = new Map([[name, this.staging.pathOf(id, "original")]]);
    await this.workspace.snapshots.takeFrom(places, `upload:${id}`);
  }

  /** Undoes `moveIn`, `keepPicture` and `keepOriginal`, even if they only partly ran. */
  async moveBack(attachment: Attachment, from: string): Promise<void> {
    for (const { place, path } of this.movesOf(attachment, from)) {
      if (!(await this.files.stat(place))) await this.workspace.moveOut(path, place);
    }
    await this.workspace.snapshots.release(`upload:${attachment.id}`);
    await this.staging.setPlacement(attachment.id, null);
  }

  /** Removes a sent attachment from the workspace, except what agents have written since. */
  async remove(attachment: Attachment, sentAt: number): Promise<void> {
    const at = required(attachment.path, "a sent attachment has a path");
    for (const { path } of this.movesOf(attachment, at)) {
      const entry = await this.workspace.stat(path);
      if (entry) await this.removeUnchanged(entry, sentAt);
    }
    await this.workspace.snapshots.release(`upload:${attachment.id}`);
  }

  private async removeUnchanged(entry: FileEntry, since: number): Promise<void> {
    const { path, kind, modifiedAt } = entry;
    if (kind === "folder") {
      for (const inner of await this.workspace.list(path)) await this.removeUnchanged(inner, since);
      if ((await this.workspace.list(path)).length > 0) return;
    } else if (Math.floor(modifiedAt) > since) return;
    await this.workspace.remove(path);
  }

  private async freePath(attachment: Attachment): Promise<string> {
    for (let number = 1; ; number++) {
      const candidate = numberedPath(attachment.name, number);
      const moves = this.movesOf(attachment, candidate);
      const found = await Promise.all(moves.map(({ path }) => this.workspace.stat(path)));
      if (!found.some(Boolean)) return candidate;
    }
  }

  private movesOf(attachment: Attachment, path: string): { place: string; path: string }[] {
    const place = this.staging.pathOf(attachment.id, "content");
    const suffixes = attachment.hasText && attachment.kind !== "folder" ? ["", TEXT_SUFFIX] : [""];
    return suffixes.map((suffix) => ({ place: place + suffix, path: path + suffix }));
  }
}

import type { UploadPlacement } from "@/lib/db/schema/uploads";
import type { Attachment } from "@/lib/domain/attachments";
import type { FileEntry } from "@/lib/domain/files";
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

  /** Returns the path that it got. A placement is stored first, so that a crash can be undone. */
  async moveIn(attachment: Attachment, message: Omit<UploadPlacement, "path">): Promise<string> {
    const { id, name } = attachment;
    await this.staging.setPlacement(id, { ...message, path: name });
    await this.keepOriginal(attachment);
    let path = name;
    await this.workspace.moveIn(async () => {
      for (let number = 2; await this.workspace.stat(path); number++) {
        path = numberedPath(name, number);
      }
      if (path !== name) await this.staging.setPlacement(id, { ...message, path });
      return [{ place: this.staging.pathOf(id, "content"), path }];
    });
    return path;
  }

  /** Undoes `moveIn` and the snapshots of the upload's pictures, even if they only partly ran. */
  async moveBack({ id }: Attachment, from: string): Promise<void> {
    const place = this.staging.pathOf(id, "content");
    if (!(await this.files.stat(place))) await this.workspace.moveOut(from, place);
    await this.workspace.snapshots.release(`upload:${id}`);
    await this.staging.setPlacement(id, null);
  }

  /** Removes a sent attachment from the workspace, except what agents have written since. */
  async remove(attachment: Attachment, sentAt: number): Promise<void> {
    const path = required(attachment.path, "a sent attachment has a path");
    const entry = await this.workspace.stat(path);
    if (entry) await this.removeUnchanged(entry, sentAt);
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

  private async keepOriginal({ id, kind, name, digest }: Attachment): Promise<void> {
    // Skein 0.1.0 kept no original.
    if (!digest) return;
    const place = this.staging.pathOf(id, kind === "folder" ? "original" : "content");
    await this.workspace.snapshots.takeFrom(new Map([[name, place]]), `upload:${id}`);
  }
}

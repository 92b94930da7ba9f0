import type { HttpClient } from "@/lib/net/http-client";
import type { FileBundle, UnpackUpload } from "@/lib/services/attachments/upload-source";
import { isProblem, Problem } from "@/lib/util/problem";
import { GitRemote } from "./git-remote";
import type { ReadJob } from "./read-job";

/** The parts of unpacking an upload that differ between platforms. */
export interface UploadReaders {
  /** Calls `runReadJob` with the best isolation available. Only a clone has a `remote`. */
  run(job: ReadJob, upload: AbortSignal, remote?: GitRemote): Promise<FileBundle>;
  /** Gives `work` an empty folder, which is removed afterwards. */
  withScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result>;
}

/** `client` is the guarded one. */
export function createIntake(client: HttpClient, readers: UploadReaders): UnpackUpload {
  return async (packed, signal) => {
    if (packed.kind === "git") {
      const remote = new GitRemote(packed.url, client);
      const bundle = await readers.withScratchFolder((gitdir) =>
        readers
          .run({ type: "git", gitdir, ref: remote.ref }, signal, remote)
          .catch((error: unknown) => rethrowNotAttached(remote.name)(remote.failure ?? error)),
      );
      return { ...bundle, name: remote.name };
    }
    const { name, bytes } = packed;
    const job: ReadJob =
      packed.kind === "zip"
        ? { type: "zip", bytes }
        : { type: "form", bytes, contentType: packed.type };
    const bundle = await readers.run(job, signal).catch(rethrowNotAttached(name));
    return { ...bundle, name: packed.kind === "zip" ? name.slice(0, -".zip".length) : name };
  };
}

function rethrowNotAttached(name: string): (error: unknown) => never {
  return (error) => {
    if (!isProblem(error)) throw error;
    throw new Problem(error.status, `${JSON.stringify(name)} was not attached. ${error.message}`);
  };
}

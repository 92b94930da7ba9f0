import { closeSync, constants, mkdirSync, openSync } from "node:fs";

const IS_LINUX = process.platform === "linux";
/** Holds a folder whatever its permissions. Node does not name this flag. */
const O_PATH = IS_LINUX ? 0o10_000_000 : 0;
const FOLDER_FLAGS = O_PATH | constants.O_DIRECTORY | constants.O_NOFOLLOW;
/** Follows no link, and does not wait for a writer as opening a pipe would. */
export const SAFE_READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/**
 * A folder that is held open, so that a program which swaps it for a link meanwhile redirects
 * nothing. Node has no `openat`, but Linux names an open folder under /proc. Other systems go by
 * the path, which is safe there because the real shell runs only on Linux.
 */
export class FolderHandle {
  private readonly descriptor: number;
  readonly path: Buffer;

  /** Refuses a link. */
  constructor(path: Buffer) {
    this.descriptor = openSync(path, FOLDER_FLAGS);
    this.path = IS_LINUX ? Buffer.from(`/proc/self/fd/${this.descriptor}`) : path;
  }

  /** Goes down from `root` one name at a time. With `make`, it makes the folders that are missing. */
  static at(root: string, names: string[], make = false): FolderHandle {
    let folder = new FolderHandle(Buffer.from(root));
    for (const name of names) {
      const above = folder;
      try {
        if (make) makeIfMissing(above.pathTo(name));
        folder = new FolderHandle(above.pathTo(name));
      } finally {
        closeSync(above.descriptor);
      }
    }
    return folder;
  }

  /** As bytes, because a program can make a name that is not UTF-8. */
  pathTo(name: string | Buffer): Buffer {
    return Buffer.concat([this.path, Buffer.from("/"), Buffer.from(name)]);
  }

  /** Closes the folder when `work` has ended. */
  async use<Result>(work: (folder: FolderHandle) => Result | Promise<Result>): Promise<Result> {
    try {
      return await work(this);
    } finally {
      closeSync(this.descriptor);
    }
  }
}

function makeIfMissing(path: Buffer): void {
  try {
    mkdirSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
}

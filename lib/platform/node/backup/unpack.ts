import { createReadStream } from "node:fs";
import * as fs from "node:fs/promises";
import type { Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { extract, type Header } from "tar-stream";
import { baseName } from "@/lib/domain/files";
import { isProblem, Problem } from "@/lib/util/problem";
import { FolderHandle } from "../workspace/folder-handle";
import { DATABASE, MANIFEST, SMALL_FILES, WORKSPACES } from "./layout";

const MAX_MANIFEST_BYTES = 10_000;

type TarEntry = AsyncIterable<Buffer> & { header: Header };

/** Empty folders. The database has its own, since it may belong on another disk. */
export interface UnpackFolders {
  database: string;
  rest: string;
}

/** Resolves only once the whole file has been read and has matched its checksum. */
export async function unpack(
  file: string,
  into: UnpackFolders,
  signal: AbortSignal,
): Promise<void> {
  const entries = extract();
  let isOurs = false;

  async function writeAll(): Promise<void> {
    for await (const entry of entries as AsyncIterable<TarEntry>) {
      if (isOurs) await write(entry, into);
      else await checkManifest(entry, file);
      isOurs = true;
    }
  }

  const outcomes = await Promise.allSettled([
    writeAll(),
    pipeline(createReadStream(file), createGunzip(), entries as unknown as Writable, { signal }),
  ]);
  const errors = outcomes.flatMap((outcome) =>
    outcome.status === "rejected" ? [outcome.reason as Error] : [],
  );
  signal.throwIfAborted();
  // Such as a full disk, which is no fault of the file's.
  const explained = errors.find((error) => isProblem(error) || "syscall" in error);
  if (explained) throw explained;
  if (!isOurs) throw new Problem(422, `${file} is not a Skein backup.`);
  if (errors.length > 0) throw new Problem(422, `${file} is damaged or cut short.`);
}

async function checkManifest(entry: TarEntry, file: string): Promise<void> {
  const { name, size } = entry.header;
  if (name !== MANIFEST.name || size > MAX_MANIFEST_BYTES) throw new Error("It has no label.");
  if ((await text(entry)) === MANIFEST.text) return;
  throw new Problem(422, `${file} is in a format that only a newer release of Skein reads.`);
}

async function write(entry: TarEntry, into: UnpackFolders): Promise<void> {
  const { name, type, linkname, mode, pax } = entry.header;
  if (!isAllowedEntry(entry.header)) throw new Error("No backup holds such an entry.");
  const names = name.split("/").slice(0, -1);
  const last = baseName(name);
  // It follows no link, so no entry can be written through an earlier one.
  await FolderHandle.at(name === DATABASE ? into.database : into.rest, names).use(
    async (folder) => {
      const path = folder.pathTo(last);
      if (type === "directory") return fs.mkdir(path, { mode: 0o700 | mode });
      if (type === "symlink") return fs.symlink(linkname, path);
      const ownMode = names.length === 0 ? 0o600 : mode & 0o777;
      await fs.writeFile(path, entry, { flag: "wx", mode: ownMode, flush: true });
      const seconds = Number((pax as { mtime?: string } | null)?.mtime ?? Date.now() / 1000);
      await fs.utimes(path, seconds, seconds);
    },
  );
}

function isAllowedEntry({ name, type }: Header): boolean {
  if (name === DATABASE || SMALL_FILES.includes(name)) return type === "file";
  if (name === WORKSPACES) return type === "directory";
  const [first, ...rest] = name.split("/");
  return (
    first === WORKSPACES &&
    rest.every((part) => !["", ".", ".."].includes(part)) &&
    ["file", "directory", "symlink"].includes(type)
  );
}

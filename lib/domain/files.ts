import { Problem } from "@/lib/util/problem";

/** Ceilings of one workspace. Folders count as files. */
export interface WorkspaceLimits {
  fileBytes: number;
  /** Of one file that a person attaches. */
  uploadBytes: number;
  bytes: number;
  files: number;
  /** Of its snapshots, which do not count towards `bytes`. Equal content counts once. */
  snapshotBytes: number;
}

export const WORKSPACE_LIMITS: WorkspaceLimits = {
  fileBytes: 250_000_000,
  uploadBytes: 250_000_000,
  bytes: 1_000_000_000,
  files: 50_000,
  snapshotBytes: 2_000_000_000,
};
export const MAX_PATH_CHARS = 1_000;
const MAX_PATH_DEPTH = 64;
export const MAX_LISTED_FILES = 1_000;
export const MAX_SHARED_FILES = 200;

/** Where agents and shells find the workspace. */
export const WORKSPACE_MOUNT = "/workspace";

export interface FileEntry {
  /** From the top of the workspace, with no slash at either end. The top itself is "". */
  path: string;
  /** `other` is a link, a pipe or a device, which is listed but never opened. */
  kind: "file" | "folder" | "other";
  size: number;
  modifiedAt: number;
}

/** Content that is kept unchanged. */
export interface Snapshot {
  /** Its SHA-256, in hexadecimal. */
  digest: string;
  size: number;
}

/** A file of the workspace as it once was. */
export interface FileSnapshot extends Snapshot {
  path: string;
}

/** A file as it is now, or with a `digest` as it once was. */
export interface FileVersion {
  path: string;
  digest?: string;
}

export interface FileListing {
  entries: FileEntry[];
  /** How many there are, which can be more than were listed. */
  total: number;
}

/** What a tool did to a file, as people see it. */
export interface FileChange {
  path: string;
  isNew: boolean;
  added: number;
  removed: number;
  /** Each line begins with a space, `+` or `-`. */
  hunks: { oldStart: number; newStart: number; lines: string[] }[];
  /** The hunks leave something out. */
  shortened: boolean;
}

/** By their POSIX names, which a shell needs. */
const FILE_ERRORS = {
  ENOENT: [404, "does not exist"],
  EISDIR: [409, "is a folder"],
  ENOTDIR: [409, "needs a folder where there is a file or a link"],
  EEXIST: [409, "already exists"],
  ENOTEMPTY: [409, "is a folder that is not empty"],
  EINVAL: [400, "cannot be moved into itself"],
  EPERM: [403, "is a link, a pipe or a device, and those are never opened"],
  EACCES: [403, "has permissions that do not allow this"],
  ENAMETOOLONG: [400, "has a name of more than 255 bytes"],
  EFBIG: [413, "is too large"],
  ENOSPC: [507, "cannot be stored, because the server's disk is full"],
  EBUSY: [409, "was being written while it was copied"],
  ESTALE: [409, "was changed by someone else meanwhile, so it was not overwritten"],
} as const;
export type FileErrorCode = keyof typeof FILE_ERRORS;

export function isFileErrorCode(code: unknown): code is FileErrorCode {
  return typeof code === "string" && Object.hasOwn(FILE_ERRORS, code);
}

export class FileProblem extends Problem {
  constructor(
    readonly code: FileErrorCode,
    readonly path: string,
    private readonly why: string = FILE_ERRORS[code][1],
  ) {
    super(FILE_ERRORS[code][0], `${JSON.stringify(path || ".")} ${why}.`);
  }

  /** The same problem, with a path that works from the folder `cwd`. */
  seenFrom(cwd: string): FileProblem {
    return new FileProblem(this.code, relativePath(this.path, cwd), this.why);
  }
}

/** The workspace path that `given` names from the folder `cwd`. Refuses one that leads outside. */
export function resolvePath(given: string, cwd = ""): string {
  if (given.length > MAX_PATH_CHARS) throw tooLong();
  if (/[\0\p{Cs}]/u.test(given)) {
    throw new Problem(400, "A path must not hold a NUL or half a character.");
  }
  const names: string[] = [];
  const absolute = given.startsWith("/") ? given : `${WORKSPACE_MOUNT}/${cwd}/${given}`;
  for (const name of absolute.split("/")) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  if (`/${names.shift()}` !== WORKSPACE_MOUNT) {
    const where = `the workspace, which is ${WORKSPACE_MOUNT}`;
    throw new Problem(400, `${JSON.stringify(given)} is outside ${where}.`);
  }
  const path = names.join("/");
  if (path.length > MAX_PATH_CHARS || names.length > MAX_PATH_DEPTH) throw tooLong();
  return path;
}

function tooLong(): Problem {
  const limit = `${MAX_PATH_CHARS.toLocaleString("en-US")} characters and ${MAX_PATH_DEPTH} levels`;
  return new Problem(400, `A path can have at most ${limit}.`);
}

export function joinPath(folder: string, name: string): string {
  return folder && name ? `${folder}/${name}` : folder || name;
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function parentFolder(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** The path as seen from `folder`, or from the root of the file system if it lies elsewhere. */
export function relativePath(path: string, folder: string): string {
  if (folder === "") return path;
  return path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : absolutePath(path);
}

export function absolutePath(path: string): string {
  return joinPath(WORKSPACE_MOUNT, path);
}

export function formatBytes(bytes: number): string {
  const step = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** step).toFixed(1))} ${["B", "kB", "MB", "GB"][step]}`;
}

export function extensionOf(path: string): string {
  return /\.([a-z0-9]+)$/.exec(baseName(path).toLowerCase())?.[1] ?? "";
}

/** How each kind of image that can hold no script begins. Each character is a byte. */
const RASTER_SIGNATURES = {
  "image/png": /^\x89PNG\r\n.\n/s,
  "image/jpeg": /^\xff\xd8\xff/,
  "image/gif": /^GIF8[79]a/,
  "image/webp": /^RIFF.{4}WEBP/s,
};

export function rasterTypeOf(bytes: Uint8Array): string | undefined {
  const opening = String.fromCharCode(...bytes.subarray(0, 12));
  return Object.entries(RASTER_SIGNATURES).find(([, form]) => form.test(opening))?.[0];
}

/** As git and grep judge it. */
export function isBinary(bytes: Uint8Array): boolean {
  return bytes.subarray(0, 8_000).includes(0);
}

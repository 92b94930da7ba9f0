import { posix } from "node:path";
import type * as bash from "just-bash";
import { FileProblem, baseName, type FileEntry, type FileErrorCode } from "@/lib/domain/files";
import type { ShellFiles } from "@/lib/tools/shell/shell-files";
import { bytesOf, textOf, type Encoding } from "./content";

/** The workspace as just-bash wants a file system. It has no links, owners or permissions. */
export class WorkspaceFs implements bash.IFileSystem {
  constructor(private readonly files: ShellFiles) {}

  async readFile(path: string, encoding?: Encoding): Promise<string> {
    return textOf(await this.readFileBuffer(path), encoding);
  }

  readFileBuffer(path: string): Promise<Uint8Array> {
    return this.files.read(toWorkspacePath(path)).catch(throwWithCode);
  }

  writeFile(path: string, content: bash.FileContent, encoding?: Encoding): Promise<void> {
    return this.files.write(toWorkspacePath(path), copyOf(content, encoding)).catch(throwWithCode);
  }

  appendFile(path: string, content: bash.FileContent, encoding?: Encoding): Promise<void> {
    return this.files.append(toWorkspacePath(path), copyOf(content, encoding)).catch(throwWithCode);
  }

  async exists(path: string): Promise<boolean> {
    return (await this.files.stat(toWorkspacePath(path))) !== null;
  }

  async stat(path: string): Promise<bash.FsStat> {
    const { kind, size, modifiedAt } = await this.entry(path);
    return {
      isFile: kind === "file",
      isDirectory: kind === "folder",
      isSymbolicLink: false,
      mode: 0o755,
      size,
      mtime: new Date(modifiedAt),
      identity: `workspace:${path}`,
    };
  }

  lstat(path: string): Promise<bash.FsStat> {
    return this.stat(path);
  }

  async mkdir(path: string, options?: bash.MkdirOptions): Promise<void> {
    if (!options?.recursive) {
      if (await this.exists(path)) fail("EEXIST", path);
      await this.entry(posix.dirname(path));
    }
    await this.files.makeFolder(toWorkspacePath(path)).catch(throwWithCode);
  }

  async readdir(path: string): Promise<string[]> {
    const entries = await this.files.list(toWorkspacePath(path)).catch(throwWithCode);
    return entries.map((entry) => baseName(entry.path)).toSorted();
  }

  async rm(path: string, options?: bash.RmOptions): Promise<void> {
    if (options?.force && !(await this.exists(path))) return;
    const isFolder = (await this.entry(path)).kind === "folder";
    if (isFolder && !options?.recursive && (await this.readdir(path)).length > 0) {
      fail("ENOTEMPTY", path);
    }
    await this.files.remove(toWorkspacePath(path)).catch(throwWithCode);
  }

  async cp(from: string, to: string, options?: bash.CpOptions): Promise<void> {
    if ((await this.entry(from)).kind !== "folder") {
      return this.writeFile(to, await this.readFileBuffer(from));
    }
    if (!options?.recursive) fail("EISDIR", from);
    if (`${to}/`.startsWith(posix.join(from, "/"))) fail("EINVAL", from);
    await this.mkdir(to, { recursive: true });
    for (const name of await this.readdir(from)) {
      await this.cp(posix.join(from, name), posix.join(to, name), options);
    }
  }

  mv(from: string, to: string): Promise<void> {
    return this.files.move(toWorkspacePath(from), toWorkspacePath(to)).catch(throwWithCode);
  }

  resolvePath(base: string, path: string): string {
    return posix.resolve("/", base, path);
  }

  /** This would have to be synchronous. Globs read folders instead. */
  getAllPaths(): string[] {
    return [];
  }

  async realpath(path: string): Promise<string> {
    return `/${(await this.entry(path)).path}`;
  }

  async chmod(path: string): Promise<void> {
    await this.entry(path);
  }

  async utimes(path: string): Promise<void> {
    await this.entry(path);
  }

  readonly symlink = noLinks;
  readonly link = noLinks;
  readonly readlink = noLinks;

  private async entry(path: string): Promise<FileEntry> {
    return (
      (await this.files.stat(toWorkspacePath(path)).catch(throwWithCode)) ?? fail("ENOENT", path)
    );
  }
}

function toWorkspacePath(path: string): string {
  return path.slice(1);
}

/** A copy, since a small Buffer is a view of a pool that would cross to the server whole. */
function copyOf(content: bash.FileContent, encoding?: Encoding): Uint8Array {
  return new Uint8Array(bytesOf(content, encoding));
}

/** Commands tell one failure from another by the code at the start of its message. */
function throwWithCode({ code = "EIO", message }: NodeJS.ErrnoException): never {
  throw Object.assign(new Error(`${code}: ${message}`), { code });
}

function fail(code: FileErrorCode, path: string): never {
  throwWithCode(new FileProblem(code, toWorkspacePath(path)));
}

function noLinks(): Promise<never> {
  return Promise.reject(new Error("EINVAL: the workspace has no links"));
}

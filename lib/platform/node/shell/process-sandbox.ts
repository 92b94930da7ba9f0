import { spawn, spawnSync, type ChildProcess, type StdioOptions } from "node:child_process";
import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { absolutePath, WORKSPACE_MOUNT } from "@/lib/domain/files";
import { Problem } from "@/lib/util/problem";

/** The machine's programs and libraries, and what they need of /etc. */
const SYSTEM = [
  ...["usr", "bin", "sbin", "lib", "lib32", "lib64"].map((name) => `/${name}`),
  ...["alternatives", "ld.so.cache", "localtime", "passwd", "group"].map((name) => `/etc/${name}`),
  ...["ssl/certs", "hosts", "resolv.conf", "nsswitch.conf"].map((name) => `/etc/${name}`),
];
const ENVIRONMENT = { PATH: "/usr/local/bin:/usr/bin:/bin", HOME: "/tmp", LANG: "C.UTF-8" };
const TMP_BYTES = 512_000_000;

export interface SandboxOptions {
  /** The host's folder that the program sees as the workspace. */
  folder: string;
  cwd: string;
  readOnly: boolean;
  network: boolean;
  /** Further files and folders of the host, which it sees where they are and cannot change. */
  readable?: string[];
  stdio: StdioOptions;
  /** Ends the program and every process that it started. */
  signal: AbortSignal;
}

/** Starts real programs inside bubblewrap, where they see the system's programs and one workspace. */
export class ProcessSandbox {
  private readonly baseArgs: string[];
  private readonly secrets: string[];

  /** `secretFolders` are hidden even if they lie among the system's, such as in /usr/src. */
  constructor(secretFolders: string[]) {
    this.secrets = secretFolders.map((folder) => realpathSync(folder));
    const hidden = this.secrets.filter((folder) => isWithinAny(folder, SYSTEM));
    this.baseArgs = [
      ["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"],
      ["--die-with-parent", "--hostname", "skein", "--proc", "/proc", "--dev", "/dev"],
      ...Object.entries(ENVIRONMENT).map((variable) => ["--setenv", ...variable]),
      ...SYSTEM.filter((path) => existsSync(path)).map(mountFor),
      ...hidden.map(coverFor),
      ...["/tmp", "/dev/shm"].map((folder) => ["--size", String(TMP_BYTES), "--tmpfs", folder]),
    ].flat();
  }

  /** Throws a Problem that says what to do, unless a program can be confined here. */
  check(): void {
    const { error, status, stderr } = spawnSync("bwrap", [...this.baseArgs, "true"], {
      env: launchEnvironment(),
      encoding: "utf8",
    });
    if (status === 0) return;
    const why = error
      ? "is not installed. On Debian or Ubuntu: sudo apt-get install bubblewrap"
      : `cannot confine a program here. It needs version 0.8 and user namespaces. ${stderr.trim()}`;
    throw new Problem(500, `bubblewrap ${why}`);
  }

  /** Its processes also end when the program exits, and when the server dies. */
  start(program: string[], confinement: SandboxOptions): ChildProcess {
    const { folder, cwd, readOnly, network, readable = [], stdio, signal } = confinement;
    signal.throwIfAborted();
    const args = [
      this.baseArgs,
      network ? ["--share-net"] : [],
      this.mountsFor(readable),
      [readOnly ? "--ro-bind" : "--bind", folder, WORKSPACE_MOUNT],
      // Both are in memory, with no limit of size.
      ["--remount-ro", "/", "--remount-ro", "/dev"],
      ["--chdir", absolutePath(cwd), "--", ...program],
    ].flat();
    // A session of its own keeps it from the server's terminal. Its group holds the sandbox's
    // first process, whose death the kernel passes on to all the others.
    const child = spawn("bwrap", args, { env: launchEnvironment(), stdio, detached: true });
    const end = (): void => {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    };
    signal.addEventListener("abort", end);
    return child.on("exit", () => signal.removeEventListener("abort", end));
  }

  /** Outermost first, so that a secret folder stays hidden inside a folder that is shown. */
  private mountsFor(readable: string[]): string[] {
    const shown = [...new Set(readable)]
      .filter((path) => !isWithinAny(path, SYSTEM) || isWithinAny(path, this.secrets))
      .filter((path) => existsSync(path));
    const mounts = shown.flatMap((path) => {
      const real = realpathSync(path);
      const covers = this.secrets
        .filter((folder) => isWithinAny(folder, [real]))
        .map((folder) => join(path, relative(real, folder)))
        .map((target) => ({ target, args: coverFor(target) }));
      return [{ target: path, args: ["--ro-bind", real, path] }, ...covers];
    });
    return mounts.toSorted((a, b) => a.target.length - b.target.length).flatMap(({ args }) => args);
  }
}

function isWithinAny(path: string, folders: string[]): boolean {
  return folders.some((folder) => join(path, "/").startsWith(join(folder, "/")));
}

function coverFor(folder: string): string[] {
  return ["--size", "4096", "--tmpfs", folder];
}

/** Only what finds bubblewrap, since the sandbox can read its first process's environment. */
function launchEnvironment(): NodeJS.ProcessEnv {
  return { PATH: process.env.PATH } as Partial<NodeJS.ProcessEnv> as NodeJS.ProcessEnv;
}

/** /lib is often a link into /usr. Mounting it would show a hidden folder by a second path. */
function mountFor(path: string): string[] {
  const isLinkAtTop = path.lastIndexOf("/") === 0 && lstatSync(path).isSymbolicLink();
  return isLinkAtTop ? ["--symlink", readlinkSync(path), path] : ["--ro-bind", path, path];
}

import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { parseJson } from "@/lib/util/json";
import { Problem } from "@/lib/util/problem";
import { lock } from "./lock";

const MIN_SECRET_CHARS = 32;
const OWNER_ONLY = { folder: 0o700, file: 0o600 };

/** What a running server leaves for `skein run`. Its token has every right, until it stops. */
const serverInfo = z.object({ localUrl: z.string(), publicUrl: z.string(), token: z.string() });
export type ServerInfo = z.infer<typeof serverInfo>;

export function newToken(): string {
  return randomBytes(32).toString("base64url");
}

/** The files in `SKEIN_DATA`. Only the process that has claimed the folder writes them. */
export class DataFolder {
  private readonly secretFile: string;
  private readonly serverInfoFile: string;
  private readonly restoringFile: string;

  constructor(private readonly path: string) {
    this.secretFile = join(path, "secret");
    this.serverInfoFile = join(path, "server.json");
    this.restoringFile = join(path, "restoring");
  }

  /** Throws DataInUse if another process has claimed it. */
  async claim(): Promise<void> {
    fs.mkdirSync(this.path, { recursive: true, mode: OWNER_ONLY.folder });
    await lock(join(this.path, "skein.lock"), this.path);
    // Any server.json here was left by a server that crashed.
    this.removeServerInfo();
  }

  /** Signs cookies and encrypts model keys. It is made at the first start. */
  secret(): string {
    if (!fs.existsSync(this.secretFile)) writeAtomically(this.secretFile, newToken());
    const secret = fs.readFileSync(this.secretFile, "utf8").trim();
    if (secret.length >= MIN_SECRET_CHARS) return secret;
    throw new Problem(
      500,
      `${this.secretFile} is damaged. Restore it, or delete it and enter the model keys again.`,
    );
  }

  /** If `swap` fails or the process dies in it, the folder stays marked as half restored. */
  whileRestoring<Result>(swap: () => Result): Result {
    writeAtomically(this.restoringFile, "");
    const result = swap();
    fs.rmSync(this.restoringFile);
    return result;
  }

  assertNotHalfRestored(): void {
    if (!fs.existsSync(this.restoringFile)) return;
    throw new Problem(409, `A restore to ${this.path} was cut short. Run \`skein restore\` again.`);
  }

  writeServerInfo(info: ServerInfo): void {
    writeAtomically(this.serverInfoFile, JSON.stringify(info));
  }

  /** Null unless it is there, whole and ours to read. The server that wrote it may have died. */
  async readServerInfo(): Promise<ServerInfo | null> {
    const text = await fs.promises.readFile(this.serverInfoFile, "utf8").catch(() => "");
    return serverInfo.safeParse(parseJson(text)).data ?? null;
  }

  removeServerInfo(): void {
    fs.rmSync(this.serverInfoFile, { force: true });
  }
}

/** The database may lie outside the data folder, so it has a lock of its own. */
export async function claimDatabaseFile(file: string): Promise<void> {
  // SQLite would let everyone read a new file, and gives its side files the same mode.
  if (!fs.existsSync(file)) fs.writeFileSync(file, "", { flag: "a", mode: OWNER_ONLY.file });
  await lock(`${fs.realpathSync(file)}.lock`, file);
}

/** A crash leaves the file whole or absent. */
function writeAtomically(file: string, text: string): void {
  fs.writeFileSync(`${file}.new`, text, { mode: OWNER_ONLY.file, flush: true });
  fs.renameSync(`${file}.new`, file);
}

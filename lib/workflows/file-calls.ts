import { StorageError } from "@/lib/db/connection";
import type { AgentCallOutcome, WorkflowRow } from "@/lib/db/schema/workflows";
import { FileProblem, isBinary, relativePath, resolvePath } from "@/lib/domain/files";
import { quote } from "@/lib/domain/quoting";
import { MAX_SCRIPT_FILE_BYTES } from "@/lib/domain/workflows";
import type { Agent } from "@/lib/store/tree";
import { decodeText, encodingOf } from "@/lib/util/decode-text";
import { digestOfBytesNow } from "@/lib/util/digest";
import { isProblem } from "@/lib/util/problem";
import { SerialQueue } from "@/lib/util/serial-queue";
import { checkIsWritable, checkMayUse, type WorkflowFiles } from "./files";
import type { AgentCall } from "./sandbox";

type Outcome = Omit<AgentCallOutcome, "key" | "at">;
type FileRecord = NonNullable<AgentCallOutcome["file"]>;

const DONE = {
  childId: null,
  stopReason: "completed",
  error: null,
  result: null,
  rejectedResults: 0,
} as const;

/**
 * A script's calls of `readFile()` and `writeFile()`, made one at a time in its order. The journal
 * holds a snapshot's digest in place of the text that was read.
 */
export class FileCalls {
  private readonly queue = new SerialQueue();
  private readonly known = new Map<string, Outcome>();
  /** By path, the digest of what the script last wrote there. */
  private readonly written = new Map<string, string>();
  private readonly kept = new Set<string>();

  constructor(
    private readonly files: WorkflowFiles,
    private readonly agent: Agent,
    private readonly workflow: WorkflowRow,
  ) {}

  outcomeOf({ key, request }: AgentCall, signal: AbortSignal): Promise<Outcome> {
    return this.queue.run(async () => {
      signal.throwIfAborted();
      // A replay for a retry can come to a call later than its journal did.
      const outcome = this.known.get(key) ?? (await this.make(request));
      this.note(key, outcome);
      return outcome;
    });
  }

  /** The endings as the script gets them: each read with its text. */
  async withTexts(endings: AgentCallOutcome[]): Promise<AgentCallOutcome[]> {
    const given = [];
    for (const ending of endings) {
      const { key, file } = ending;
      if (file) this.note(key, ending);
      const bytes = file?.action === "read" && (await this.files.read(this.agent, file));
      given.push(bytes ? { ...ending, result: decodeText(bytes) } : ending);
    }
    return given;
  }

  /** What the answer must add if a replay has left files as people changed them. */
  describeKept(): string {
    const paths = [...this.kept].map((path) => quote(relativePath(path, this.agent.session.cwd)));
    if (paths.length === 0) return "";
    return `\n\nNot overwritten, because changed since the workflow first ran: ${paths.join(", ")}.`;
  }

  private note(key: string, outcome: Outcome): void {
    const { file } = outcome;
    if (!file || this.known.has(key)) return;
    this.known.set(key, outcome);
    if (file.action === "kept") this.kept.add(file.path);
    if (file.action !== "written") return;
    this.written.set(file.path, file.digest);
    this.kept.delete(file.path);
  }

  private async make(request: string): Promise<Outcome> {
    const { path, text } = JSON.parse(request) as { path: string; text?: string };
    const { cwd } = this.agent.session;
    try {
      const resolved = resolvePath(path, cwd);
      return {
        ...DONE,
        file: await (text === undefined ? this.read(resolved) : this.write(resolved, text)),
      };
    } catch (error) {
      if (!isProblem(error) || error instanceof StorageError) throw error;
      const { message } = error instanceof FileProblem ? error.seenFrom(cwd) : error;
      return { ...DONE, stopReason: "error", error: message };
    }
  }

  private async read(path: string): Promise<FileRecord> {
    const { agent, files } = this;
    checkMayUse(agent, "read_file", "readFile()");
    const snapshot = await files.snapshot(agent, path, MAX_SCRIPT_FILE_BYTES);
    const bytes = await files.read(agent, snapshot);
    if (isBinary(bytes) && !/^UTF-(16|32)/.test(encodingOf(bytes)))
      throw new FileProblem("EINVAL", path, "is not a text file");
    return { ...snapshot, action: "read" };
  }

  private async write(path: string, text: string): Promise<FileRecord> {
    const { agent, files } = this;
    checkMayUse(agent, "write_file", "writeFile()");
    checkIsWritable(agent);
    const bytes = new TextEncoder().encode(text);
    const record = { path, digest: digestOfBytesNow(bytes), size: bytes.length };
    const found = await files.inspect(agent, path);
    // It has been written already if a crash came before its record.
    if (found?.digest === record.digest) return { ...record, action: "written" };
    const isWritten = await files.write(agent, path, bytes, this.replaceable(path, found));
    return { ...record, action: isWritten ? "written" : "kept" };
  }

  /** A first run replaces anything. A replay replaces only what nobody has changed since. */
  private replaceable(
    path: string,
    found: { digest: string; modifiedAt: number } | null,
  ): string[] | undefined {
    const { replays, createdAt } = this.workflow;
    if (replays === 0) return undefined;
    const own = this.written.get(path);
    if (own) return [own];
    return found && found.modifiedAt < createdAt ? [found.digest] : [];
  }
}

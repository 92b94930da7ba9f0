import { createReadStream, createWriteStream } from "node:fs";
import * as fs from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { extensionOf, formatBytes } from "@/lib/domain/files";
import type { Query, QueryEngine, QueryResult } from "@/lib/tools/query/engine";
import type { Workspace } from "@/lib/tools/workspace/workspace";
import { unlessAborted } from "@/lib/util/clock";
import { FairSemaphore } from "@/lib/util/fair-semaphore";
import { errorCode, Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import { JOB_FOLDER, OUTPUT_FILE, QUERY_LIMITS } from "./job";
import type { CopiedFile, QueryJob, QueryLimits, QueryReply } from "./job";
import { QueryProcess } from "./process";

const AT_ONCE = 2;
const AT_ONCE_PER_CHAT = 1;
const MAX_IDLE = 2;
const IDLE_MS = 120_000;
/** With room for several chunks, one is read while another is written. */
const COPYING = { highWaterMark: 4_000_000 };

/**
 * Runs queries in processes that never see a workspace. Each gets copies of the files that its query
 * names, read as any tool reads them. A process serves only one chat, and waits a while for its next
 * query with the sheets that it has parsed.
 */
export class ProcessQueryEngine implements QueryEngine {
  private readonly turns = new FairSemaphore<Workspace>(AT_ONCE, AT_ONCE_PER_CHAT);
  private readonly idle = new Map<Workspace, { process: QueryProcess; timer: NodeJS.Timeout }>();

  /** `root` is Skein's own folder. */
  constructor(
    private readonly root: string,
    private readonly limits: QueryLimits = QUERY_LIMITS,
  ) {}

  run(workspace: Workspace, query: Query, signal: AbortSignal): Promise<QueryResult> {
    return this.turns
      .run(workspace, signal, async () => {
        const process = await this.processFor(workspace);
        let reply: QueryReply | undefined;
        try {
          reply = await this.runIn(process, workspace, query, signal);
        } finally {
          await (reply?.isSpent === false ? this.keep(workspace, process) : process.end());
        }
        if ("refusal" in reply) throw new Problem(400, reply.refusal);
        return reply.result;
      })
      .catch(hideServerPaths);
  }

  private async runIn(
    process: QueryProcess,
    workspace: Workspace,
    query: Query,
    stop: AbortSignal,
  ): Promise<QueryReply> {
    const { seconds } = this.limits;
    const late = new AbortController();
    const why = `The query was ended after ${pluralize(seconds, "second")}, which is the limit.`;
    const timer = setTimeout(() => late.abort(new Problem(408, why)), seconds * 1_000);
    const signal = AbortSignal.any([stop, late.signal]);
    try {
      const job = await this.prepare(process.folder, workspace, query, signal);
      const reply = await unlessAborted(process.run(job), signal);
      if ("result" in reply) {
        await query.output?.save(createReadStream(join(process.folder, OUTPUT_FILE)));
      }
      return reply;
    } finally {
      clearTimeout(timer);
    }
  }

  private async prepare(
    folder: string,
    workspace: Workspace,
    { sql, parts, shownRows, output }: Query,
    signal: AbortSignal,
  ): Promise<QueryJob> {
    const { inputBytes } = this.limits;
    let bytes = 0;
    let copies = 0;
    async function copyOne(path: string, target: string): Promise<void> {
      signal.throwIfAborted();
      bytes += (await workspace.stat(path))?.size ?? 0;
      if (bytes > inputBytes)
        throw new Problem(413, `A query can read at most ${formatBytes(inputBytes)}.`);
      if (await workspace.copyOut(path, target)) return;
      await pipeline(workspace.readChunks(path), createWriteStream(target, COPYING));
    }
    async function copyAll(paths: string[]): Promise<CopiedFile[]> {
      const files: CopiedFile[] = [];
      for (const path of paths) {
        const copy = `${JOB_FOLDER}/${++copies}.${extensionOf(path) || "data"}`;
        await copyOne(path, join(folder, copy));
        files.push({ path, copy });
      }
      return files;
    }

    await fs.mkdir(join(folder, JOB_FOLDER));
    const job: QueryJob = { sql, parts: [], shownRows };
    if (output) job.output = { format: output.format, maxBytes: workspace.limits.fileBytes };
    const copied = new Map<string, CopiedFile[]>();
    for (const part of parts) {
      if (typeof part === "string") job.parts.push(part);
      else {
        const { paths, ...source } = part;
        // Reading a table can rewrite its copy, so each way of reading it gets its own.
        const key = JSON.stringify(part);
        const files = copied.get(key) ?? (await copyAll(paths));
        copied.set(key, files);
        job.parts.push({ ...source, files });
      }
    }
    return job;
  }

  private async processFor(workspace: Workspace): Promise<QueryProcess> {
    const kept = this.take(workspace);
    if (kept && (await kept.isReady())) return kept;
    await kept?.end();
    return new QueryProcess(this.root, this.limits);
  }

  private async keep(workspace: Workspace, process: QueryProcess): Promise<void> {
    const timer = setTimeout(() => void this.take(workspace)?.end(), IDLE_MS).unref();
    process.clear();
    this.idle.set(workspace, { process, timer });
    const [oldest] = this.idle.keys();
    if (oldest && this.idle.size > MAX_IDLE) await this.take(oldest)?.end();
  }

  private take(workspace: Workspace): QueryProcess | undefined {
    const kept = this.idle.get(workspace);
    clearTimeout(kept?.timer);
    this.idle.delete(workspace);
    return kept?.process;
  }
}

function hideServerPaths(error: unknown): never {
  if (!(error instanceof Error && "syscall" in error)) throw error;
  throw new Problem(500, `The server's temporary folder could not be used: ${errorCode(error)}.`);
}

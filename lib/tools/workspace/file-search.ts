import type { RE2JS } from "re2js";
import {
  FileProblem,
  isBinary,
  baseName,
  relativePath,
  formatBytes,
  type FileEntry,
} from "@/lib/domain/files";
import { sleep, type Clock } from "@/lib/util/clock";
import type { FairSemaphore } from "@/lib/util/fair-semaphore";
import { isProblem } from "@/lib/util/problem";
import { pluralize, firstChars } from "@/lib/util/text";
import { decodeLines } from "./lines";
import { compileGlob } from "./patterns";
import type { Workspace } from "./workspace";

const MAX_LISTED = 2_000;
const MAX_MATCHES = 500;
const SHOWN_LINE_CHARS = 300;
const MAX_STEPS_PER_LINE = 2_000_000;
const DEADLINE_MS = 30_000;
const SLICE_MS = 10;
const LARGE_FILE_BYTES = 1_000_000;
const SKIPPED_FOLDERS = [".git", "node_modules"];

export interface FileSearchScope {
  workspace: Workspace;
  path: string;
  glob?: string;
  /** Paths are shown from here. */
  cwd: string;
}

/** One listing or search. It works in short slices, so that the server goes on meanwhile. */
export class FileSearch {
  private readonly deadline: number;
  private sliceEnd = 0;
  private readonly lines: string[] = [];
  private readonly remarks = new Set<string>();

  constructor(
    private readonly scope: FileSearchScope,
    private readonly clock: Clock,
    private readonly signal: AbortSignal,
  ) {
    this.deadline = clock.steadyNow() + DEADLINE_MS;
  }

  async list(): Promise<string> {
    const { glob, cwd } = this.scope;
    for await (const entry of this.entries(glob !== undefined)) {
      const name = relativePath(entry.path, cwd);
      const about = {
        folder: "/",
        file: ` (${formatBytes(entry.size)})`,
        other: " (link or special)",
      };
      if (!this.add(name + about[entry.kind], MAX_LISTED)) break;
    }
    return this.report(glob ? "No files match." : "The folder is empty.");
  }

  /** A large file waits for its turn at `semaphore`. */
  async find(pattern: RE2JS, semaphore: FairSemaphore<Workspace>): Promise<string> {
    for await (const { kind, path, size } of this.entries(true)) {
      if (kind !== "file") continue;
      const look = (): Promise<boolean> => this.findIn(path, pattern);
      const isLarge = size > LARGE_FILE_BYTES;
      if (!(await (isLarge ? semaphore.run(this.scope.workspace, this.signal, look) : look())))
        break;
    }
    return this.report("No matches.");
  }

  /** False if the search is to end. */
  private async findIn(path: string, pattern: RE2JS): Promise<boolean> {
    const name = relativePath(path, this.scope.cwd);
    const bytes = await this.scope.workspace.read(path).catch((error: unknown) => {
      if (!isProblem(error)) throw error;
      const { message } = error instanceof FileProblem ? error.seenFrom(this.scope.cwd) : error;
      this.remarks.add(`Not searched: ${message}`);
    });
    if (!bytes || isBinary(bytes)) return true;
    const maxChars = Math.floor(MAX_STEPS_PER_LINE / pattern.programSize());
    let number = 0;
    for (const line of decodeLines(bytes)) {
      number++;
      if (line.length > maxChars) {
        this.remarks.add(`${name} has lines that were searched only to character ${maxChars}.`);
      }
      const searched = firstChars(line, maxChars);
      if (pattern.test(searched)) {
        const shown = aroundMatch(searched, pattern);
        if (!this.add(`${name}:${number}: ${shown}`, MAX_MATCHES)) return false;
      }
      if (this.clock.steadyNow() >= this.sliceEnd && !(await this.pause())) return false;
    }
    return true;
  }

  private async *entries(isDeep: boolean): AsyncGenerator<FileEntry, void, void> {
    const { workspace, path, glob } = this.scope;
    const matches = glob === undefined ? undefined : compileGlob(glob);
    const top = await workspace.stat(path);
    if (!top) throw new FileProblem("ENOENT", path);
    if (top.kind === "other") throw new FileProblem("EPERM", path);
    if (top.kind === "file") return yield top;
    const enters = (folder: FileEntry): boolean =>
      isDeep && !SKIPPED_FOLDERS.includes(baseName(folder.path));
    for await (const entry of workspace.walk(path, enters)) {
      if (this.clock.steadyNow() >= this.sliceEnd && !(await this.pause())) return;
      if (matches?.(relativePath(entry.path, path)) ?? true) yield entry;
    }
  }

  /** False if the time is up. */
  private async pause(): Promise<boolean> {
    await sleep(this.clock, 0, this.signal);
    this.signal.throwIfAborted();
    this.sliceEnd = this.clock.steadyNow() + SLICE_MS;
    if (this.clock.steadyNow() < this.deadline) return true;
    this.remarks.add(`Stopped after ${DEADLINE_MS / 1000} s. Narrow the path or the glob.`);
    return false;
  }

  private add(line: string, limit: number): boolean {
    if (this.lines.length < limit) return this.lines.push(line) > 0;
    this.remarks.add(`There are more than ${pluralize(limit, "result")}. Narrow the search.`);
    return false;
  }

  private report(ifNone: string): string {
    const remarks = [...this.remarks].map((remark) => `[${remark}]`);
    return [this.lines.join("\n") || ifNone, ...remarks].join("\n");
  }
}

function aroundMatch(line: string, pattern: RE2JS): string {
  if (line.length <= SHOWN_LINE_CHARS) return line;
  const matcher = pattern.matcher(line);
  matcher.find();
  const start = Math.max(0, matcher.start() - SHOWN_LINE_CHARS / 3);
  return `${start > 0 ? "…" : ""}${line.slice(start, start + SHOWN_LINE_CHARS).toWellFormed()}…`;
}

import type { RE2JS } from "re2js";
import { formatShortList } from "@/lib/domain/attachments";
import {
  FileProblem,
  baseName,
  relativePath,
  formatBytes,
  type FileEntry,
} from "@/lib/domain/files";
import { sleep, type Clock } from "@/lib/util/clock";
import { isProblem } from "@/lib/util/problem";
import { pluralize, firstChars } from "@/lib/util/text";
import { textOf, type Content } from "../documents/content";
import type { FileReader } from "./file-reader";
import { inWholeLines, linesIn } from "./lines";
import { compileGlob } from "./patterns";
import type { Workspace } from "./workspace";

const MAX_LISTED = 2_000;
const MAX_MATCHES = 500;
const SHOWN_LINE_CHARS = 300;
const MAX_STEPS_PER_LINE = 2_000_000;
const DEADLINE_MS = 30_000;
const SLICE_MS = 10;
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
  private readonly unread: string[] = [];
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

  async find(pattern: RE2JS, reader: FileReader): Promise<string> {
    const { workspace, cwd } = this.scope;
    for await (const { kind, path, size } of this.entries(true)) {
      if (kind !== "file") continue;
      const name = relativePath(path, cwd);
      try {
        const goesOn = await reader.withContent({ workspace, path, size }, this.signal, (content) =>
          this.findIn(name, content, pattern),
        );
        if (!goesOn) break;
      } catch (error) {
        this.signal.throwIfAborted();
        if (!isProblem(error)) throw error;
        this.unread.push(
          error instanceof FileProblem ? error.seenFrom(cwd).message : `${name} (${error.message})`,
        );
      }
    }
    if (this.unread.length > 0) this.remarks.add(`Not searched: ${formatShortList(this.unread)}`);
    return this.report("No matches.");
  }

  /** False if the search is to end. */
  private async findIn(name: string, content: Content, pattern: RE2JS): Promise<boolean> {
    if (content.kind === "document" && content.document.scannedPages?.length) {
      this.unread.push(`the scanned pages of ${name}`);
    }
    const maxChars = Math.floor(MAX_STEPS_PER_LINE / pattern.programSize());
    let number = 0;
    for await (const block of inWholeLines(textOf(content) ?? [])) {
      for (const line of linesIn(block)) {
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

import { parentFolder } from "@/lib/domain/files";
import type { ChangedFiles } from "@/lib/domain/trials";
import { ignoreProblem, Problem } from "@/lib/util/problem";
import { rethrowAsFileProblem } from "../file-store";
import { Workspace, type WorkspaceDeps, type WorkspaceEditor } from "../workspace";
import { readBaseline } from "./baseline";
import { describeChanges, findChanges, type Change, type Sides } from "./changes";
import { readJson, writeJson } from "./json-files";
import { Overlay } from "./overlay";

const MAX_NAMED_PATHS = 10;

/** Stored before the first change is made to the chat's files, and again after the last. */
interface Application {
  changes: ChangedFiles;
  /** The paths that it had to leave as they were. Absent until it is over. */
  left?: string[];
}

/** A copy of a chat's workspace, whose changes reach the chat only when they are applied. */
export class OwnCopy {
  readonly workspace: Workspace;
  private readonly sides: Sides;
  private readonly applicationPlace: string;

  constructor(
    private readonly id: string,
    private readonly chat: Workspace,
    private readonly baseline: string | null,
    deps: WorkspaceDeps,
  ) {
    const { store } = deps;
    const overlay = new Overlay(store, chat.location, `${id}/files`, `${id}/overlay.json`);
    const prepareFolder = (): Promise<void> => overlay.detach().catch(rethrowAsFileProblem(""));
    this.workspace = new Workspace(id, { ...deps, store: overlay, prepareFolder });
    this.sides = { store, chat, copy: this.workspace, overlay };
    this.applicationPlace = `${id}/applied.json`;
  }

  /**
   * Applies the changes of all these copies if `decide` stores that they are to be, with no other
   * change to the chat's files in between. It refuses conflicts first. Whoever reads that decision
   * must call `apply`, which completes what a crash or a failure has cut short.
   */
  static applyTogether(
    chat: Workspace,
    copies: OwnCopy[],
    decide: () => Promise<void>,
  ): Promise<void> {
    return chat.edit(async (editor) => {
      const plans = await Promise.all(copies.map((copy) => copy.pending()));
      refuseConflicts(plans);
      const sizeOf = (side: "chat" | "copy"): number =>
        plans.flat().reduce((sum, change) => sum + (change[side]?.size ?? 0), 0);
      const countOf = (side: "chat" | "copy"): number =>
        plans.flat().filter((change) => change[side]).length;
      await editor.checkRoom({
        bytes: sizeOf("copy") - sizeOf("chat"),
        files: countOf("copy") - countOf("chat"),
      });
      await decide();
      // A failure here is met again, and reported, by `apply`.
      for (const copy of copies) await copy.applyWith(editor).catch(ignoreProblem);
    });
  }

  /** Once they are applied, they are as they were then. */
  async changes(): Promise<ChangedFiles> {
    return (await this.application())?.changes ?? describeChanges(this.sides, await this.pending());
  }

  /** Makes each change once, however often it is called. Throws if some could not be made. */
  async apply(): Promise<void> {
    const left = await this.chat.edit((editor) => this.applyWith(editor));
    if (left.length > 0)
      throw new Problem(409, `These files were left as they were: ${named(left)}.`);
  }

  private async applyWith(editor: WorkspaceEditor): Promise<string[]> {
    const { store, overlay } = this.sides;
    if (!(await store.stat(this.id))) return [];
    const earlier = await this.application();
    let left = earlier?.left;
    if (!left) {
      const pending = await this.pending();
      const changes = earlier?.changes ?? (await describeChanges(this.sides, pending));
      await this.record({ changes });
      left = [];
      for (const change of pending) if (!(await this.make(change, editor))) left.push(change.path);
      await this.record({ changes, left });
    }
    // What was left can still be fetched from the copy.
    if (left.length === 0) await overlay.clear().catch(rethrowAsFileProblem(""));
    return left;
  }

  private async make(change: Change, editor: WorkspaceEditor): Promise<boolean> {
    const { path, chat, copy, isConflict } = change;
    const { store } = this.sides;
    if (isConflict) return false;
    if (!copy) {
      // A folder stays if the chat has put something new in it.
      const isInUse = chat?.kind === "folder" && (await this.chat.list(path)).length > 0;
      if (!isInUse) await editor.remove(path);
      return true;
    }
    await editor.makeFolder(copy.kind === "folder" ? path : parentFolder(path));
    if (copy.kind === "folder") return true;
    // The copy keeps its own file, so that it is still whole after a crash.
    const draft = `${this.id}/draft`;
    await store.remove(draft).catch(rethrowAsFileProblem(path));
    await store.copy(`${this.workspace.location}/${path}`, draft).catch(rethrowAsFileProblem(path));
    // The store copies no pipe, and no file with a second hard link.
    if (!(await store.stat(draft))) return false;
    await editor.moveIn(draft, path);
    return true;
  }

  private async pending(): Promise<Change[]> {
    const isUnused = !(await this.sides.store.stat(this.id));
    if (isUnused || (await this.application())?.left) return [];
    const baseline = await readBaseline(this.chat, this.baseline);
    return findChanges(this.sides, baseline).catch(rethrowAsFileProblem(""));
  }

  private application(): Promise<Application | undefined> {
    const reading = readJson<Application>(this.sides.store, this.applicationPlace);
    return reading.catch(rethrowAsFileProblem(""));
  }

  private record(application: Application): Promise<void> {
    const writing = writeJson(this.sides.store, this.applicationPlace, application);
    return writing.catch(rethrowAsFileProblem(""));
  }
}

function refuseConflicts(plans: Change[][]): void {
  const refuse = (paths: string[], why: string): void => {
    if (paths.length > 0)
      throw new Problem(409, `Nothing was changed, because ${why}: ${named(paths)}.`);
  };
  const changes = plans.flat();
  const stale = changes.filter(({ isConflict }) => isConflict).map(({ path }) => path);
  refuse(stale, "these files have changed in the chat since the trial began");
  const files = changes.filter(({ chat, copy }) => (copy ?? chat)?.kind !== "folder");
  const seen = new Set<string>();
  const shared: string[] = [];
  for (const { path } of files) {
    if (seen.has(path)) shared.push(path);
    seen.add(path);
  }
  // One cannot make a file of what is a folder to another.
  const written = new Set(files.filter(({ copy }) => copy).map(({ path }) => path));
  for (const { path, copy } of changes.filter((change) => change.copy)) {
    const innermost = copy?.kind === "folder" ? path : parentFolder(path);
    for (let folder = innermost; folder; folder = parentFolder(folder))
      if (written.has(folder)) shared.push(folder);
  }
  refuse(shared, "more than one of these trials changes the same files");
}

function named(paths: string[]): string {
  const unique = [...new Set(paths)];
  const first = unique.slice(0, MAX_NAMED_PATHS).map((path) => JSON.stringify(path));
  const more = unique.length - first.length;
  return first.join(", ") + (more > 0 ? ` and ${more} more` : "");
}

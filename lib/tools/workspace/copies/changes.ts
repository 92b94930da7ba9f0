import { isBinary, type FileEntry } from "@/lib/domain/files";
import { MAX_LISTED_CHANGES, type ChangedFile, type ChangedFiles } from "@/lib/domain/trials";
import { ignoreMissing } from "../copy";
import { describeChange } from "../diff";
import type { FileStore } from "../file-store";
import type { Workspace } from "../workspace";
import { stampOf, type Baseline } from "./baseline";
import type { Overlay } from "./overlay";

const MAX_DIFFED_BYTES = 1_000_000;
/** The diffs of one listing together. Files after that are only named. */
const MAX_DIFF_CHARS = 500_000;

/** One step in making the chat's workspace agree with a copy. Either side is null if absent. */
export interface Change {
  path: string;
  chat: FileEntry | null;
  copy: FileEntry | null;
  isConflict: boolean;
}

export interface Sides {
  store: FileStore;
  chat: Workspace;
  copy: Workspace;
  overlay: Overlay;
}

/**
 * What the copy has changed and the chat does not have yet, in the order in which to do it. Once
 * some of the steps are taken, it gives just the rest.
 */
export async function findChanges(
  { chat, copy, overlay }: Sides,
  baseline: Baseline,
): Promise<Change[]> {
  const hasChanged = (path: string, stamp: string): boolean => stamp !== (baseline.get(path) ?? "");
  const removals: Change[] = [];
  for (const [path, stamp] of baseline) {
    if (!(await overlay.hasLetGo(path))) continue;
    const own = await copy.stat(path);
    if (own && (own.kind === "folder") === (stamp === "")) continue;
    const now = await chat.stat(path);
    if (now && (now.kind === "folder") === (stamp === "")) {
      const isConflict = hasChanged(path, await stampOf(chat, now));
      // A folder comes after what is in it.
      removals.unshift({ path, chat: now, copy: null, isConflict });
    }
  }
  const writes: Change[] = [];
  for await (const own of overlay.written()) {
    const { path } = own;
    const now = await chat.stat(path);
    const [inCopy, inChat] = [await stampOf(copy, own), await stampOf(chat, now)];
    if (own.kind !== "other" && now && inCopy === inChat) continue;
    // It is as it began. A folder is then only the way to a file, even if the chat has removed it.
    if (inCopy === baseline.get(path) && (own.kind === "file" || !now)) continue;
    const isConflict =
      now?.kind === "folder"
        ? await holdsNews(chat, path, baseline)
        : (now !== null || own.kind !== "folder") && hasChanged(path, inChat);
    writes.push({ path, chat: now, copy: own, isConflict });
  }
  return [...removals, ...writes];
}

/** A file cannot take the place of a folder that the copy did not see all of. */
async function holdsNews(chat: Workspace, folder: string, baseline: Baseline): Promise<boolean> {
  for await (const { path } of chat.walk(folder)) if (!baseline.has(path)) return true;
  return !baseline.has(folder);
}

/** As people see them: without folders, and conflicts first. */
export async function describeChanges(sides: Sides, changes: Change[]): Promise<ChangedFiles> {
  const shown = changes
    .filter(({ chat, copy, isConflict }) => isConflict || (copy ?? chat)?.kind !== "folder")
    .toSorted((a, b) => Number(b.isConflict) - Number(a.isConflict) || (a.path < b.path ? -1 : 1));
  const files: ChangedFile[] = [];
  let room = MAX_DIFF_CHARS;
  for (const change of shown.slice(0, MAX_LISTED_CHANGES)) {
    const { path, chat, copy, isConflict } = change;
    const diff = (room > 0 && (await diffOf(sides, change).catch(ignoreMissing))) || null;
    room -= JSON.stringify(diff).length;
    files.push({ path, kind: !copy ? "removed" : chat ? "changed" : "added", isConflict, diff });
  }
  return { files, total: shown.length };
}

async function diffOf(sides: Sides, { path, chat, copy }: Change): Promise<ChangedFile["diff"]> {
  const before = chat && (await textOf(sides.chat, chat));
  const after = copy ? await textOf(sides.copy, copy) : "";
  return before === undefined || after === undefined ? null : describeChange(path, before, after);
}

async function textOf(workspace: Workspace, entry: FileEntry): Promise<string | undefined> {
  if (entry.kind !== "file" || entry.size > MAX_DIFFED_BYTES) return undefined;
  const bytes = await workspace.read(entry.path);
  return isBinary(bytes) ? undefined : new TextDecoder().decode(bytes);
}

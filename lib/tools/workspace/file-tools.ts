import { z } from "zod";
import type { ToolAnswer } from "@/lib/agent/conversation";
import { needsNothing, type ToolRequirements, type Tool } from "@/lib/agent/tool-calls/tool";
import { documentTypeOf, MAX_IMAGE_BYTES, TEXT_SUFFIX } from "@/lib/domain/attachments";
import {
  FileProblem,
  isBinary,
  baseName,
  rasterTypeOf,
  relativePath,
  resolvePath,
  formatBytes,
} from "@/lib/domain/files";
import type { Agent } from "@/lib/store/tree";
import type { Clock } from "@/lib/util/clock";
import { FairSemaphore } from "@/lib/util/fair-semaphore";
import { Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import { defineTool } from "../define-tool";
import { describeChange } from "./diff";
import { FileSearch } from "./file-search";
import { formatNumberedPage } from "./numbered-page";
import { compilePattern } from "./patterns";
import { replaceOnce } from "./replace";
import type { ReplayGuard } from "./replay-guard";
import type { Workspace } from "./workspace";
import type { Workspaces } from "./workspaces";

/** An edit and its diff are made in one go, which a larger file would make the server wait for. */
const MAX_EDITED_BYTES = 5_000_000;
const MAX_PATTERN_CHARS = 500;
/** A file is held whole while it is read or searched, so each of the two takes only so many at once. */
const MAX_HELD_FILES = 4;
const MAX_HELD_FILES_PER_CHAT = 2;

const glob = z.string().min(1).max(MAX_PATTERN_CHARS).optional();
const changesThings = (): ToolRequirements => ({ changesThings: true });

/** The tools over the tree's workspace. */
export function fileTools(workspaces: Workspaces, replays: ReplayGuard, clock: Clock): Tool[] {
  const reads = new FairSemaphore<Workspace>(MAX_HELD_FILES, MAX_HELD_FILES_PER_CHAT);
  const searches = new FairSemaphore<Workspace>(MAX_HELD_FILES, MAX_HELD_FILES_PER_CHAT);

  function locate(agent: Agent, given = "."): { workspace: Workspace; path: string; cwd: string } {
    const { cwd } = agent.session;
    return { workspace: workspaces.of(agent.tree), path: resolvePath(given, cwd), cwd };
  }

  const listFiles = defineTool({
    name: "list_files",
    description:
      "List a folder of the workspace, /workspace, which all agents of this chat share and people can download. Paths in every file tool start from your working directory.",
    args: z.strictObject({
      path: z.string().optional(),
      glob: glob.describe('List all matches at any depth, such as "*.{md,txt}" or "src/**".'),
    }),
    repeatable: true,
    workspace: "reads",
    needs: needsNothing,
    run: (args, { agent, signal }) =>
      new FileSearch({ ...locate(agent, args.path), glob: args.glob }, clock, signal).list(),
  });

  const searchFiles = defineTool({
    name: "search_files",
    description: "Find lines in the workspace's text files. Skips .git and node_modules.",
    args: z.strictObject({
      query: z.string().min(1).max(MAX_PATTERN_CHARS).describe("A regular expression (RE2)."),
      path: z.string().optional().describe("A folder or a file."),
      glob: glob.describe('Only files that match, such as "*.ts".'),
      ignore_case: z.boolean().optional(),
    }),
    repeatable: true,
    workspace: "reads",
    needs: needsNothing,
    run(args, { agent, signal }) {
      const search = new FileSearch(
        { ...locate(agent, args.path), glob: args.glob },
        clock,
        signal,
      );
      return search.find(compilePattern("query", args.query, args.ignore_case), searches);
    },
  });

  const readFile = defineTool({
    name: "read_file",
    description: "Read a file of the workspace: text, with line numbers, or an image.",
    args: z.strictObject({
      path: z.string(),
      offset: z.int().min(0).optional().describe("The first line, from 1."),
      limit: z.int().min(1).optional().describe("How many lines."),
    }),
    repeatable: true,
    workspace: "reads",
    needs: needsNothing,
    run({ path: given, offset, limit = Infinity }, { agent, signal }) {
      const { workspace, path } = locate(agent, given);
      const pageOf = (bytes: Uint8Array): Promise<string> =>
        formatNumberedPage(bytes, offset || 1, limit, clock);
      return reads.run(workspace, signal, async () => {
        replays.noteSeen(agent, path);
        const bytes = await workspace.read(path);
        const mediaType = rasterTypeOf(bytes);
        if (mediaType) return imageAnswer(workspace, baseName(path), mediaType, bytes);
        if (documentTypeOf(path) || isBinary(bytes)) {
          const beside = await workspace.stat(path + TEXT_SUFFIX);
          if (beside) {
            const page = await pageOf(await workspace.read(beside.path));
            return `[Its text, from the ${TEXT_SUFFIX} file beside it:]\n${page}`;
          }
        }
        if (isBinary(bytes))
          return `This is a binary file of ${formatBytes(bytes.length)}, not text.`;
        return pageOf(bytes);
      });
    },
  });

  const writeFile = defineTool({
    name: "write_file",
    description: "Create or replace a text file in the workspace, with its folders.",
    args: z.strictObject({ path: z.string(), content: z.string() }),
    repeatable: false,
    workspace: "changes",
    needs: changesThings,
    async run({ path: given, content }, { agent }) {
      const { workspace, path, cwd } = locate(agent, given);
      await replays.checkMayReplace(agent, workspace, path);
      let before: string | null | undefined;
      await workspace.update(path, (old) => {
        before = old && comparableText(old);
        return new TextEncoder().encode(content);
      });
      replays.noteSeen(agent, path);
      if (before === undefined) return `Replaced ${relativePath(path, cwd)}.`;
      return changed(path, cwd, before, content);
    },
  });

  const editFile = defineTool({
    name: "edit_file",
    description:
      "Replace one passage of a text file. Other agents' edits to the same file are kept, so prefer this to `write_file`.",
    args: z.strictObject({
      path: z.string(),
      old_text: z.string().min(1).describe("Exactly as in the file, where it must occur once."),
      new_text: z.string(),
    }),
    repeatable: false,
    workspace: "changes",
    needs: changesThings,
    async run(args, { agent }) {
      const { workspace, path, cwd } = locate(agent, args.path);
      let [before, after] = ["", ""];
      await workspace.update(path, (old) => {
        if (!old) throw new FileProblem("ENOENT", path);
        if (old.length > MAX_EDITED_BYTES) {
          const why = `is over ${formatBytes(MAX_EDITED_BYTES)}, so use the shell to edit it`;
          throw new FileProblem("EFBIG", path, why);
        }
        before = exactText(relativePath(path, cwd), old);
        after = replaceOnce(before, args.old_text, args.new_text);
        return new TextEncoder().encode(after);
      });
      return changed(path, cwd, before, after);
    },
  });

  return [listFiles, searchFiles, readFile, writeFile, editFile];
}

/** The conversation gets a copy, so that a later change to the file alters no past request. */
async function imageAnswer(
  workspace: Workspace,
  name: string,
  mediaType: string,
  bytes: Uint8Array<ArrayBuffer>,
): Promise<ToolAnswer> {
  const text = `This is an image (${mediaType}) of ${formatBytes(bytes.length)}`;
  if (bytes.length > MAX_IMAGE_BYTES) return { text: `${text}, which is too large to show you.` };
  const file = await workspace.snapshots.put(bytes);
  return { text: `${text}.`, images: [{ type: "image", file, name, mediaType }] };
}

function comparableText(bytes: Uint8Array): string | undefined {
  if (isBinary(bytes) || bytes.length > MAX_EDITED_BYTES) return undefined;
  return new TextDecoder().decode(bytes);
}

/** Text that encodes back to the same bytes, byte-order mark included. */
function exactText(path: string, bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Problem(409, `${JSON.stringify(path)} is not UTF-8, so an edit would damage it.`);
  }
}

function changed(path: string, cwd: string, before: string | null, after: string): ToolAnswer {
  const change = describeChange(path, before, after);
  const lines = `${pluralize(change.added, "line")} added, ${change.removed} removed`;
  const text = `${change.isNew ? "Created" : "Changed"} ${relativePath(path, cwd)}: ${lines}.`;
  return { text, notes: { change } };
}

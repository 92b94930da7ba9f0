import { z } from "zod";
import type { ToolAnswer } from "@/lib/agent/conversation";
import { needsNothing, type ToolRequirements, type Tool } from "@/lib/agent/tool-calls/tool";
import { formatOf, utf16Of } from "@/lib/domain/documents";
import { FileProblem, isBinary, relativePath, resolvePath, formatBytes } from "@/lib/domain/files";
import type { Agent } from "@/lib/store/tree";
import type { Clock } from "@/lib/util/clock";
import { decodeText, encodingOf } from "@/lib/util/decode-text";
import { Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import { defineTool } from "../define-tool";
import type { Documents } from "../documents/documents";
import { describeChange } from "./diff";
import { FileReader } from "./file-reader";
import { FileSearch } from "./file-search";
import { compilePattern } from "./patterns";
import { replaceOnce } from "./replace";
import type { ReplayGuard } from "./replay-guard";
import type { Workspace } from "./workspace";
import type { Workspaces } from "./workspaces";

/** An edit and its diff are made in one go, which a larger file would make the server wait for. */
const MAX_EDITED_BYTES = 5_000_000;
const MAX_PATTERN_CHARS = 500;

const glob = z.string().min(1).max(MAX_PATTERN_CHARS).optional();
const changesThings = (): ToolRequirements => ({ changesThings: true });

/** The tools over the tree's workspace. */
export function fileTools(
  workspaces: Workspaces,
  documents: Documents,
  replays: ReplayGuard,
  clock: Clock,
): Tool[] {
  // Two, so that no read waits for a long search.
  const reader = new FileReader(documents);
  const searchReader = new FileReader(documents);

  function locate(agent: Agent, given = "."): { workspace: Workspace; path: string; cwd: string } {
    const { cwd } = agent.session;
    return { workspace: workspaces.usedBy(agent), path: resolvePath(given, cwd), cwd };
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
    description: "Find lines in text files and documents. Skips .git and node_modules.",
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
      return search.find(compilePattern("query", args.query, args.ignore_case), searchReader);
    },
  });

  const readFile = defineTool({
    name: "read_file",
    description: "Read text or a document, with line numbers, or see an image.",
    args: z.strictObject({
      path: z.string(),
      offset: z.int().min(0).optional().describe("The first line, from 1."),
      limit: z.int().min(1).optional().describe("How many lines."),
      page: z.int().min(0).optional().describe("See this PDF page."),
    }),
    repeatable: true,
    workspace: "reads",
    needs: needsNothing,
    run({ path: given, ...excerpt }, { agent, signal }) {
      const file = locate(agent, given);
      replays.noteSeen(agent, file.path);
      return reader.show(file, excerpt, signal);
    },
  });

  const saveText = defineTool({
    name: "save_text",
    description:
      "Write a document's text, or text in another encoding, to a UTF-8 file that the shell can work on.",
    args: z.strictObject({ path: z.string(), output: z.string().describe("The file to write.") }),
    repeatable: false,
    workspace: "changes",
    omitted: "always",
    needs: changesThings,
    async run(args, { agent, signal }) {
      const file = locate(agent, args.path);
      const { workspace, path, cwd } = locate(agent, args.output);
      if (path === file.path) throw new Problem(400, "output: must differ from path");
      await replays.checkMayReplace(agent, workspace, path);
      const { bytes, remarks } = await reader.extractText(file, signal);
      await workspace.write(path, bytes);
      return [`Wrote ${relativePath(path, cwd)} (${formatBytes(bytes.length)}).`, ...remarks].join(
        " ",
      );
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
      const name = relativePath(path, cwd);
      const bytes = new TextEncoder().encode(content);
      let before: string | null | undefined;
      let encoding = "UTF-8";
      await workspace.update(path, (old) => {
        if (old && isDocument(old) && formatOf(old) !== formatOf(bytes)) throw notPlainText(name);
        before = old && comparableText(old);
        if (old && before) encoding = encodingOf(old);
        return bytes;
      });
      replays.noteSeen(agent, path);
      if (before === undefined) return `Replaced ${name}.`;
      const answer = changed(path, cwd, before, content);
      if (encoding === "UTF-8") return answer;
      return { ...answer, text: `${answer.text} It was ${encoding}, and is now UTF-8.` };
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

  return [listFiles, searchFiles, readFile, writeFile, editFile, saveText];
}

function comparableText(bytes: Uint8Array): string | undefined {
  if (isBinary(bytes) || bytes.length > MAX_EDITED_BYTES) return undefined;
  return decodeText(bytes);
}

/** A model is shown its text or its picture, and not its bytes. A mail's bytes are plain text. */
function isDocument(bytes: Uint8Array): boolean {
  const format = formatOf(bytes);
  return format !== undefined && format !== "eml";
}

function notPlainText(path: string): Problem {
  const why = "is not plain text, so this would damage it. Write to another file";
  return new Problem(409, `${JSON.stringify(path)} ${why}.`);
}

/** Text that encodes back to the same bytes, byte-order mark included. */
function exactText(path: string, bytes: Uint8Array): string {
  if (isDocument(bytes)) throw notPlainText(path);
  const why = "is not UTF-8, so an edit would damage it. `save_text` makes a copy that is";
  const notUtf8 = (): Problem => new Problem(409, `${JSON.stringify(path)} ${why}.`);
  // UTF-16 with no mark and no accents is valid UTF-8 too.
  if (utf16Of(bytes)) throw notUtf8();
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw notUtf8();
  }
}

function changed(path: string, cwd: string, before: string | null, after: string): ToolAnswer {
  const change = describeChange(path, before, after);
  const lines = `${pluralize(change.added, "line")} added, ${change.removed} removed`;
  const text = `${change.isNew ? "Created" : "Changed"} ${relativePath(path, cwd)}: ${lines}.`;
  return { text, notes: { change } };
}

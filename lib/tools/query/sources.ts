import { FileProblem, parentFolder, relativePath, resolvePath } from "@/lib/domain/files";
import { Problem } from "@/lib/util/problem";
import { compileGlob } from "../workspace/patterns";
import type { Workspace } from "../workspace/workspace";
import type { Source } from "./engine";
import type { FileReference } from "./file-references";

const MAX_MATCHED_FILES = 1_000;
const GLOB_MARK = /[*?{]/;

/** The files that a name in a query stands for. `book.xlsx#Costs` names a sheet. */
export async function findSource(
  workspace: Workspace,
  cwd: string,
  reference: FileReference,
): Promise<Source> {
  const { name } = reference;
  if (/^\w+:\/\//.test(name)) {
    throw new Problem(400, `A query has no network. It reads only the workspace, and not ${name}.`);
  }
  // A file's own name may hold a # or a *, so it is tried first.
  const [, file = name, sheet] = /^(.*?\.\w+)#(.+)$/s.exec(name) ?? [];
  const whole = resolvePath(name, cwd);
  if (await workspace.stat(whole)) return { ...reference, paths: [whole], isGlob: false };
  const pattern = resolvePath(file, cwd);
  const source = { ...reference, options: { sheet, ...reference.options } };
  if (await workspace.stat(pattern)) return { ...source, paths: [pattern], isGlob: false };
  if (!GLOB_MARK.test(pattern)) throw new FileProblem("ENOENT", pattern);
  const paths = await matchesOf(workspace, pattern);
  if (paths.length > 0) return { ...source, paths, isGlob: true };
  throw new Problem(404, `No file matches ${JSON.stringify(relativePath(pattern, cwd))}.`);
}

async function matchesOf(workspace: Workspace, pattern: string): Promise<string[]> {
  const top = parentFolder(pattern.slice(0, pattern.search(GLOB_MARK) + 1));
  // With a slash before it, `*.csv` matches only at the top, as it does in a shell.
  const matches = compileGlob(`/${pattern}`);
  const depth = pattern.includes("**") ? Infinity : pattern.split("/").length;
  const paths: string[] = [];
  for await (const entry of workspace.walk(top, ({ path }) => path.split("/").length < depth)) {
    if (entry.kind === "folder" || !matches(`/${entry.path}`)) continue;
    if (paths.push(entry.path) > MAX_MATCHED_FILES) {
      throw new Problem(413, "A glob in a query can match at most 1,000 files.");
    }
  }
  return paths;
}

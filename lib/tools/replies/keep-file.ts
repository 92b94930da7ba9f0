import { formatShortList } from "@/lib/domain/attachments";
import { formatBytes, WORKSPACE_MOUNT, absolutePath } from "@/lib/domain/files";
import { quote } from "@/lib/domain/quoting";
import { isKept, pathsMeantBy, type KeptFile, type Unavailability } from "@/lib/domain/shown-files";
import { isExternal, type Agent } from "@/lib/store/tree";
import { ignoreProblem } from "@/lib/util/problem";
import type { Workspace } from "../workspace/workspace";
import { drawnSizeOf, IMAGE_HEADER_BYTES } from "./image-size";

/** Showing a file is reading it for people, so it takes one of these. */
const TOOLS_THAT_READ = ["read_file", "shell"];

export interface Refusal {
  unavailable: Unavailability;
  /** For the model. It follows the address in a sentence. */
  why: string;
}

/** Takes a snapshot of the file that an agent means by an address. */
export async function keepFile(
  agent: Agent,
  workspace: Workspace,
  address: string,
): Promise<KeptFile | Refusal> {
  const { tools, cwd } = agent.session;
  const paths = pathsMeantBy(address, cwd);
  // An external agent has none of Skein's tools, and reads with its own.
  if (tools && !isExternal(agent) && !tools.some((tool) => TOOLS_THAT_READ.includes(tool))) {
    const why = "needs `read_file`, which you do not have";
    return shownByChild(agent, address, paths) ?? { unavailable: "forbidden", why };
  }
  for (const path of paths) {
    const entry = await workspace.stat(path).catch(ignoreProblem);
    if (entry?.kind === "file") return keep(workspace, address, path, entry.size);
  }
  const absent: Refusal =
    paths.length > 0
      ? { unavailable: "missing", why: "is not a file in the workspace" }
      : { unavailable: "outside", why: `is outside ${WORKSPACE_MOUNT}` };
  return shownByChild(agent, address, paths) ?? absent;
}

async function keep(
  workspace: Workspace,
  address: string,
  path: string,
  size: number,
): Promise<KeptFile | Refusal> {
  const { snapshots, limits } = workspace;
  if (size > limits.fileBytes) {
    const why = `is over the limit of ${formatBytes(limits.fileBytes)} for a file`;
    return { unavailable: "not-kept", why };
  }
  const snapshot = await snapshots.takeOne(path);
  const image = drawnSizeOf(await snapshots.read(snapshot.digest, IMAGE_HEADER_BYTES));
  return { address, ...snapshot, ...(image && { image }) };
}

/** A parent may repeat a link of a child's, which had another working directory or more tools. */
function shownByChild(
  { history, children }: Agent,
  address: string,
  paths: string[],
): KeptFile | Refusal | undefined {
  // A branch has notices of children that stayed behind, and a workflow's children send none.
  const results = [
    ...history.filter(({ notes }) => notes.delivered).map(({ notes }) => notes.files),
    ...children.map(({ activation }) => activation.resultFiles),
  ];
  const meant = results
    .flatMap((files) => files?.filter(isKept) ?? [])
    .filter((file) => file.address === address || paths.includes(file.path));
  const distinct = [...new Set(meant.map(({ path }) => quote(absolutePath(path))))];
  if (distinct.length > 1) {
    return { unavailable: "ambiguous", why: `could be any of ${formatShortList(distinct)}` };
  }
  const latest = meant.at(-1);
  return latest && { ...latest, address };
}

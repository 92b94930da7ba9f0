import type { Projection } from "@/lib/access/projection";
import type { Database } from "@/lib/db/connection";
import { isKept, type KeptFile } from "@/lib/domain/shown-files";
import { readResults } from "@/lib/store/results";
import { readRowsWithFiles } from "@/lib/store/shown-files";
import { isChild, type Agent } from "@/lib/store/tree";

/**
 * The files that a reader sees in the replies and results of a session and its descendants, newest
 * first. With a `digest`, it may leave out the others.
 */
export async function readShownFiles(
  database: Database,
  top: Agent,
  projection: Projection,
  { childTranscripts = true, digest }: { childTranscripts?: boolean; digest?: string } = {},
): Promise<KeptFile[]> {
  const within = [...top.tree.agents.values()].filter((agent) => agent.isWithin(top));
  const rows = await readRowsWithFiles(database, childTranscripts ? within : [top], digest);
  const children = within.filter(isChild).filter((child) => projection.hasCard(child));
  const results = childTranscripts ? [] : await readResults(database, children);
  const lists = [
    ...rows.map((row) => projection.message(row, "all").notes.files),
    ...children.map(
      (child) => child.activation.resultFiles && projection.card(child).preview?.files,
    ),
    ...results.map((result) => projection.result(result).files),
  ];
  return lists.flatMap((files) => files?.filter(isKept) ?? []);
}

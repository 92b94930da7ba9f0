// The fan-out's jobs as the rows of a sheet. Its children reply as they do there.
import { LAST_WORDS, type Heard, type Reply } from "./script";

export const ROWS_PROMPT = "Do the job in each row of jobs.csv.";
export const ROWS_OUTPUT = "done.csv";

const RUN = {
  path: "jobs.csv",
  task: "Do the job of CHILD {{job}}.",
  schema: { type: "object", properties: { summary: { type: "string" } }, required: ["summary"] },
  output: ROWS_OUTPUT,
  tools: ["list_files"],
};

export function jobsSheet(count: number): string {
  return ["job", ...Array.from({ length: count }, (_, job) => job)].join("\n");
}

/** It does what a model must that has not seen the tool: it reads the description first. */
export function rowsParentReply({ called, text }: Heard): Reply {
  const name = "map_rows";
  if (called.length === 0)
    return { chunks: [], calls: [["more_tools", { action: "describe", name }]] };
  if (called.length === 1)
    return { chunks: [], calls: [["more_tools", { action: "call", name, arguments: RUN }]] };
  return { chunks: [text.includes("Outcome: completed") ? LAST_WORDS : "waiting"], calls: [] };
}

import { OPERATOR } from "@/lib/domain/principal";
import type { NewRowsRun } from "@/lib/domain/rows-requests";
import { call, type Request, type Scripts } from "../engine/harness";
import { startWorkspace } from "../workspace/support";

export const SCHEMA = {
  type: "object",
  properties: { note: { type: "string" } },
  required: ["note"],
};
/** The harness knows each row's child by its `name` cell. */
export const RUN = { path: "in.csv", task: "Task {{name}}.", schema: SCHEMA, output: "out.csv" };

export const noted = (note: string) => call("final_output", { note });
export const notes = ({ agent }: Request) => noted(`on ${agent}`);
/** An agent that starts one run, and otherwise only talks. */
export const maps =
  (args: object = {}) =>
  ({ called }: Request) =>
    called.length === 0 ? call("map_rows", { ...RUN, ...args }) : "Noted.";

export const sheetOf = (count: number) =>
  ["id,name", ...Array.from({ length: count }, (_, at) => `0${at},R${at}`)].join("\n") + "\n";

export async function startRows(
  input: string | Uint8Array,
  scripts: Scripts = {},
  options?: Parameters<typeof startWorkspace>[2],
) {
  const skein = await startWorkspace({ SKEIN_SHELL: "simulated" }, scripts, options);
  const { chat, engine, put, onDisk } = skein;
  put({ "in.csv": input });
  const runs = () => engine().rowsRuns;
  const card = async () => (await chat.snapshot()).workflows.at(-1)!;
  return {
    ...skein,
    runs,
    card,
    /** As a person does. */
    start: async (more: Partial<NewRowsRun> = {}) =>
      (await runs().start(OPERATOR, chat.id, { ...RUN, ...more })).callId,
    notices: async (session = chat) =>
      (await session.messages("all")).filter((one) => one.notes.rowsEnded).map(({ text }) => text),
    lines: (path = "out.csv") => onDisk(path).replace("\uFEFF", "").trimEnd().split(/\r?\n/),
  };
}

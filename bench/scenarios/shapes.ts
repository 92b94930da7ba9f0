import { join } from "node:path";
import { finish } from "@/e2e/support/agents";
import type { Reply, Script } from "@/e2e/support/model";
import { check } from "../support/check";
import { databaseBytes } from "../support/database-size";
import { startForgetfulModel } from "../support/forgetful-model";
import { LARGE_BUDGET, MeteredServer } from "../support/metered-server";
import { printTable, rounded } from "../support/results";
import { scaled, type Scenario } from "../support/scenario";
import type { Cost } from "../support/usage";
import { watch } from "../support/viewer";

/** About 100,000 tokens, in messages of a length that people write. */
const LONG_CHAT = Array.from({ length: 100 }, () => "word ".repeat(800));

/** A tree of one shape, under the default limit of running children, with a model that is instant. */
interface Shape {
  name: string;
  /** At every level. */
  children: number;
  /** What people have said before. */
  history?: string[];
  /** The first reply of the chat's agent. */
  opening: Reply;
}

interface Measured extends Cost {
  databaseBytes: number;
}

const delegations = (length: number, args: object): Reply => ({
  calls: Array.from({ length }, () => ["delegate", { label: "Job", ...args }]),
});

/** A child whose task names widths delegates as many as the first says, and passes the rest on. */
const branching = ([width, ...rest]: number[]): Reply =>
  delegations(width!, { task: `Widths: ${rest.join()}.` });

function shapesAt(scale: number): Record<"queue" | "levels" | "workflow" | "forks", Shape> {
  const [queued, width, calls, forks] = [5_000, 10, 1_000, 100].map((size) => scaled(size, scale));
  const script = `return (await parallel(Array.from({ length: ${calls} }, () => () => agent("Widths: .")))).length;`;
  return {
    queue: { name: "A queue", children: queued!, opening: branching([queued!]) },
    levels: { name: "Three levels", children: width! * 111, opening: branching([width!, 10, 10]) },
    workflow: {
      name: "A workflow",
      children: calls!,
      opening: { calls: [["workflow", { script }]] },
    },
    forks: {
      name: "Forks of 100,000 tokens",
      children: forks!,
      history: LONG_CHAT,
      opening: delegations(forks!, { task: "Widths: .", provider: "fork" }),
    },
  };
}

export const shapes: Scenario = {
  about: "5,000 queued children, three levels, a 1,000-child workflow, and forks of a long chat",

  async run({ scale }) {
    const all = shapesAt(scale);
    const measured = new Map<Shape, Measured>();
    for (const shape of Object.values(all)) measured.set(shape, await measure(shape));
    printTable(
      ["Shape", "Children", "CPU, s", "CPU per child, ms", "Wall, s", "Peak, MB", "Database, MB"],
      [...measured].map(([{ name, children }, cost]) => [
        name,
        rounded(children),
        cost.cpuSeconds.toFixed(2),
        ((cost.cpuSeconds / children) * 1_000).toFixed(1),
        cost.wallSeconds.toFixed(1),
        (cost.peakBytes / 1e6).toFixed(0),
        (cost.databaseBytes / 1e6).toFixed(1),
      ]),
    );

    const unforked = await measure({ ...all.forks, children: 0, opening: "Done." });
    const growth = measured.get(all.forks)!.databaseBytes - unforked.databaseBytes;
    const share = growth / all.forks.children / LONG_CHAT.join("").length;
    return [
      { name: "What a fork stores, against its history", value: share * 100, unit: "%", atMost: 5 },
    ];
  },
};

async function measure({ name, children, history = [], opening }: Shape): Promise<Measured> {
  let finished = 0;
  const script: Script = ({ userTexts, called, notices }) => {
    const task = userTexts.map((text) => /Widths: ([\d,]*)\./.exec(text)?.[1]).find(isDefined);
    if (task === undefined) return called.length === 0 ? opening : "Noted.";
    const widths = task.split(",").filter(Boolean).map(Number);
    if (widths.length > 0 && called.length === 0) return branching(widths);
    if (notices.length < (widths[0] ?? 0)) return "Waiting.";
    finished++;
    return finish("Done.");
  };
  const model = await startForgetfulModel(script);
  const server = await MeteredServer.start({ ...model.env, ...LARGE_BUDGET });
  const id = await server.newChat();
  for (const text of history) {
    await server.http.json(`/api/sessions/${id}/messages`, { body: { text, mode: "quiet" } });
  }
  const viewer = await watch(server.http, id);
  const cost = await server.costOf(() => server.ask(id, "Go."));
  check(`${name}: children that finished`, finished, children);
  // So that the size is that of a database with all its index.
  await server.http.json("/api/search?q=word");
  viewer.close();
  await Promise.all([server.http.kill(), model.close()]);
  return { ...cost, databaseBytes: await databaseBytes(join(server.http.dataDir, "skein.db")) };
}

const isDefined = (value: unknown): boolean => value !== undefined;

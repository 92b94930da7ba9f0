import { PROTOCOLS, type Protocol } from "@/lib/domain/models";
import type { StepsEntry } from "../programs/provider-steps";
import { check } from "../support/check";
import { LARGE_BUDGET, MeteredServer } from "../support/metered-server";
import { programFile } from "../support/programs";
import { printTable, rounded, type Figure } from "../support/results";
import { scaled, type Scenario } from "../support/scenario";
import { runProgram } from "../workload/contenders";
import { connectModel } from "../workload/paced-model";
import { serveWires } from "../workload/wire-server";

const EARLY_STEP = 20;
/** One step is too short to time, so each figure is the mean of this many. */
const TIMED_STEPS = 100;
const MAX_PADDING_CHARS = 200_000;

/** The CPU of a step, in milliseconds, and the size of the late request. */
type Steps = Record<"early" | "equallyLong" | "late" | "lateChars", number>;

export const longSession: Scenario = {
  about: "the CPU of step 2,000 in a session, against step 20",

  async run({ scale }) {
    const lateStep = scaled(2_000, scale);
    const rows: string[][] = [];
    const figures: Figure[] = [];
    for (const protocol of PROTOCOLS) {
      const { early, equallyLong, late, lateChars } = await measure(protocol, lateStep);
      rows.push([protocol, ...[early, equallyLong, late, lateChars / 1_000].map(rounded)]);
      const name = `The late step against the early, equally long, ${protocol}`;
      figures.push({ name, value: late / equallyLong, atMost: 2 });
    }
    const columns = [
      `Step ${EARLY_STEP}`,
      "With the long request",
      `Step ${lateStep}`,
      "Its request, kB",
    ];
    printTable(["CPU, ms", ...columns], rows);
    return figures;
  },
};

async function measure(protocol: Protocol, lateStep: number): Promise<Steps> {
  let stepsLeft = 0;
  let requestChars = 0;
  const mock = await serveWires({
    replyTo(_, body) {
      requestChars = body.length;
      // The same call over and over would be stopped as a loop.
      return {
        chunks: ["Looking."],
        calls: --stepsLeft > 0 ? [["list_agents", { stepsLeft }]] : [],
      };
    },
    chunkGapMs: 0,
  });
  const env = { ...LARGE_BUDGET, SKEIN_MAX_STEPS: lateStep + TIMED_STEPS };
  const server = await MeteredServer.start(env);
  const settings = { model: await connectModel(server, mock.baseUrl, protocol) };

  async function millisecondsPerStep(id: string, steps: number, text = "Go."): Promise<number> {
    // A search brings the index up to date, which would else fall on these steps.
    await server.http.json("/api/search?q=looking");
    stepsLeft = steps;
    const { cpuSeconds } = await server.costOf(() => server.ask(id, text));
    check("Steps left", stepsLeft, 0);
    return (cpuSeconds / steps) * 1_000;
  }

  // The long session goes first, so that both meet a server that has warmed up.
  const long = await server.newChat(settings);
  await millisecondsPerStep(long, lateStep);
  const lateChars = requestChars;
  const late = await millisecondsPerStep(long, TIMED_STEPS);

  const short = await server.newChat(settings);
  await millisecondsPerStep(short, EARLY_STEP);
  const early = await millisecondsPerStep(short, TIMED_STEPS);

  /** An early step whose request is as long as the late one. */
  async function padded(): Promise<number> {
    const id = await server.newChat(settings);
    await millisecondsPerStep(id, EARLY_STEP);
    while (requestChars < lateChars) {
      const chars = Math.min(lateChars - requestChars, MAX_PADDING_CHARS);
      await millisecondsPerStep(id, 1, "x".repeat(chars));
    }
    return millisecondsPerStep(id, TIMED_STEPS);
  }

  /** A package converts every message for each request, so padding would not cost it the same. */
  async function withPackage(): Promise<number> {
    stepsLeft = Infinity;
    const lengths = [lateStep, EARLY_STEP];
    const entry: StepsEntry = { protocol, baseUrl: mock.baseUrl, lengths, timed: TIMED_STEPS };
    const [longer, shorter] = await runProgram<number[]>(programFile("provider-steps"), entry);
    return early + ((longer! - shorter!) / TIMED_STEPS) * 1_000;
  }

  const equallyLong = await (protocol === "chat-completions" ? padded() : withPackage());
  await server.http.kill();
  mock.server.close();
  return { early, equallyLong, late, lateChars };
}

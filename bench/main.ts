import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { z } from "zod";
import { endProcesses } from "@/e2e/support/process";
import { parseInput } from "@/lib/domain/requests";
import { errorMessage } from "@/lib/util/problem";
import { archive } from "./scenarios/archive/scenario";
import { browserMemory } from "./scenarios/browser/memory";
import { browser } from "./scenarios/browser/scenario";
import { fanOut } from "./scenarios/fan-out";
import { idle } from "./scenarios/idle";
import { latency } from "./scenarios/latency";
import { limits } from "./scenarios/limits/scenario";
import { longSession } from "./scenarios/long-session";
import { peers } from "./scenarios/peers";
import { protocols } from "./scenarios/protocols";
import { query } from "./scenarios/query";
import { restart } from "./scenarios/restart";
import { shapes } from "./scenarios/shapes";
import { soak } from "./scenarios/soak/scenario";
import { storage } from "./scenarios/storage/scenario";
import { sweep } from "./scenarios/sweep/scenario";
import { tokens } from "./scenarios/tokens";
import { viewers } from "./scenarios/viewers";
import { printResults } from "./support/results";
import type { Options, Scenario } from "./support/scenario";

const SCENARIOS: Record<string, Scenario> = {
  "fan-out": fanOut,
  peers,
  tokens,
  protocols,
  latency,
  viewers,
  "long-session": longSession,
  shapes,
  restart,
  idle,
  sweep,
  query,
  archive,
  browser,
  "browser-memory": browserMemory,
  soak,
  storage,
  limits,
};
const BY_DEFAULT = Object.keys(SCENARIOS).filter((name) => !SCENARIOS[name]!.isOptional);

const USAGE = `Usage: npm run bench -- [scenario…] [--scale 1] [--repeat 20] [--runs 1] [--minutes 20]

${Object.entries(SCENARIOS)
  .map(([name, { about, isOptional }]) => `  ${name}${isOptional ? " (if named)" : ""}: ${about}`)
  .join("\n")}`;

const request = z.object({
  scenarios: z.array(z.enum(Object.keys(SCENARIOS))),
  scale: z.coerce.number().min(0.01).max(10).default(1),
  repeat: z.coerce.number().int().min(1).max(1_000).default(20),
  runs: z.coerce.number().int().min(1).max(100).default(1),
  minutes: z.coerce.number().min(1).max(1_440).default(20),
});

function readArguments(): Options & { scenarios: string[] } {
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: {
        scale: { type: "string" },
        repeat: { type: "string" },
        runs: { type: "string" },
        minutes: { type: "string" },
      },
    });
    return parseInput(request, { ...values, scenarios: positionals });
  } catch (error) {
    console.error(`${errorMessage(error)}\n\n${USAGE}`);
    process.exit(2);
  }
}

const { scenarios, ...options } = readArguments();
// Servers lead their own process groups, so Ctrl-C reaches them only through the exit handler.
process.once("SIGINT", () => process.exit(130));
console.log(`Node ${process.version} on ${availableParallelism()} × ${cpus()[0]?.model}`);
for (const name of scenarios.length > 0 ? scenarios : BY_DEFAULT) {
  console.log(`\n## ${name}: ${SCENARIOS[name]!.about}`);
  try {
    if (printResults(await SCENARIOS[name]!.run(options)) > 0) process.exitCode = 1;
  } catch (error) {
    console.error(`FAILED: ${errorMessage(error)}`);
    process.exitCode = 1;
  } finally {
    await endProcesses();
  }
}
// A scenario that failed may have left a model listening.
process.exit();

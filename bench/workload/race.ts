import { existsSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@/e2e/support/process";
import type { Protocol } from "@/lib/domain/models";
import { check } from "../support/check";
import { databaseBytes } from "../support/database-size";
import { median, printTable, rounded } from "../support/results";
import type { Cost } from "../support/usage";
import type { Contender } from "./contenders";
import { withPacedModel } from "./paced-model";
import { CALLS_PER_CHILD, CHARS_PER_CHILD, LAST_WORDS, type Tally } from "./script";

export interface Heat {
  children: number;
  protocol?: Protocol;
  runs: number;
}

/** The medians of one contender's runs. What it does not store or index is 0. */
export interface Standing extends Omit<Cost, "wakings"> {
  name: string;
  children: number;
  indexSeconds: number;
  databaseBytes: number;
}

/** The contenders take turns, so that a change in the machine's load meets them alike. */
export async function race<Contenders extends Contender[]>(
  contenders: [...Contenders],
  heat: Heat,
): Promise<{ [At in keyof Contenders]: Standing }> {
  const rounds: Standing[][] = contenders.map(() => []);
  for (let round = 0; round < heat.runs; round++) {
    for (const [at, contender] of contenders.entries()) {
      rounds[at]!.push(await withPacedModel((baseUrl) => runOnce(contender, heat, baseUrl)));
    }
  }
  return rounds.map(mediansOf) as { [At in keyof Contenders]: Standing };
}

/** Throws unless the model at `baseUrl` has seen all the work done. */
export async function runOnce(
  contender: Contender,
  heat: Omit<Heat, "runs">,
  baseUrl: string,
): Promise<Standing> {
  const { name } = contender;
  const { children, protocol = "chat-completions" } = heat;
  const databaseFile = join(tempFolder(), "skein.db");
  const outcome = await contender.run({ children, protocol, baseUrl, databaseFile });

  const { calls, results } = (await (await fetch(baseUrl)).json()) as Tally;
  const exact = calls.filter((count) => count === CALLS_PER_CHILD).length;
  check(`${name}'s children that made ${CALLS_PER_CHILD} calls`, exact, children);
  check(`Results that ${name}'s parent saw`, results, children);
  check(`${name}'s parent finished`, outcome.answer.includes(LAST_WORDS), true);
  check(`Characters from ${name}'s children`, outcome.childChars, children * CHARS_PER_CHILD);
  const bytes = existsSync(databaseFile) ? await databaseBytes(databaseFile) : 0;
  return { indexSeconds: 0, ...outcome, name, children, databaseBytes: bytes };
}

function mediansOf(runs: Standing[]): Standing {
  const middle = (field: Exclude<keyof Standing, "name">): number =>
    median(runs.map((run) => run[field]));
  return {
    ...runs[0]!,
    cpuSeconds: middle("cpuSeconds"),
    indexSeconds: middle("indexSeconds"),
    wallSeconds: middle("wallSeconds"),
    peakBytes: middle("peakBytes"),
    databaseBytes: middle("databaseBytes"),
  };
}

export function printStandings(standings: Standing[]): void {
  printTable(
    ["Contender", "Children", "CPU, s", "Indexing, s", "Wall, s", "Peak, MB", "Database, MB"],
    standings.map((one) => [
      one.name,
      rounded(one.children),
      one.cpuSeconds.toFixed(2),
      one.indexSeconds ? one.indexSeconds.toFixed(2) : "",
      one.wallSeconds.toFixed(1),
      (one.peakBytes / 1e6).toFixed(0),
      one.databaseBytes ? (one.databaseBytes / 1e6).toFixed(1) : "",
    ]),
  );
}

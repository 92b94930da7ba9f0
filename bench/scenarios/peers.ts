import type { Figure } from "../support/results";
import { scaled, type Scenario } from "../support/scenario";
import { floor, skein } from "../workload/contenders";
import { peer } from "../workload/peer";
import { printStandings, race, type Standing } from "../workload/race";

/** For each number of children, the most that Skein may use of what `deepagents` does. */
const TARGETS = [
  { size: 10, cpu: 1 },
  { size: 100, cpu: 1 / 3 },
  { size: 500, cpu: 1 / 4, space: 1 / 2 },
];

export const peers: Scenario = {
  about: "the fan-out beside deepagents and Mastra",
  isOptional: true,

  async run({ scale, runs }) {
    const deepagents = await peer("`deepagents`", "deepagents");
    const mastra = await peer("Mastra", "mastra");
    const standings: Standing[] = [];
    const figures: Figure[] = [];
    for (const { size, cpu, space } of TARGETS) {
      const children = scaled(size, scale);
      const heat = await race([floor, skein(), deepagents, mastra], { children, runs });
      standings.push(...heat);
      const [, ours, theirs] = heat;
      const compare = (what: string, value: number, atMost?: number): number =>
        figures.push({
          name: `${what} against ${theirs.name}, ${children} children`,
          value,
          atMost,
        });
      compare("CPU", ours.cpuSeconds / theirs.cpuSeconds, cpu);
      if (!space) continue;
      compare("CPU with indexing", (ours.cpuSeconds + ours.indexSeconds) / theirs.cpuSeconds);
      compare("Peak memory", ours.peakBytes / theirs.peakBytes, space);
      compare("Database", ours.databaseBytes / theirs.databaseBytes, space);
    }
    printStandings(standings);
    return figures;
  },
};

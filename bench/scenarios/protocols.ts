import { programFile } from "../support/programs";
import type { Figure } from "../support/results";
import { scaled, type Scenario } from "../support/scenario";
import { program, skein } from "../workload/contenders";
import { printStandings, race, type Standing } from "../workload/race";

const PROTOCOLS = [
  ["anthropic", "Anthropic"],
  ["responses", "Responses"],
  ["google", "Google"],
] as const;

export const protocols: Scenario = {
  about: "the fan-out in the other three protocols, beside the bare provider package",

  async run({ scale, runs }) {
    const children = scaled(500, scale);
    const standings: Standing[] = [];
    const figures: Figure[] = [];
    for (const [protocol, title] of PROTOCOLS) {
      const provider = program(`${title}: the package`, programFile("provider"));
      const server = { ...skein(), name: `${title}: Skein` };
      const [bare, ours] = await race([provider, server], { children, protocol, runs });
      standings.push(bare, ours);
      const value = ours.cpuSeconds / bare.cpuSeconds;
      figures.push({ name: `CPU against the package, ${title}`, value, atMost: 1.5 });
    }
    printStandings(standings);
    return figures;
  },
};

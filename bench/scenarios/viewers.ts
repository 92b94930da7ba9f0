import type { Figure } from "../support/results";
import { scaled, type Scenario } from "../support/scenario";
import { skein } from "../workload/contenders";
import { printStandings, race, type Standing } from "../workload/race";

export const viewers: Scenario = {
  about: "200 viewers on one streaming tree, against one",

  async run({ scale, runs }) {
    const crowd = scaled(200, scale);
    const standings: Standing[] = [];
    const figures: Figure[] = [];
    for (const children of [10, 100]) {
      const [one, many] = await race([skein(), skein(crowd)], { children, runs });
      standings.push(one, many);
      figures.push({
        name: `CPU with ${crowd} viewers against one, ${children} children`,
        value: many.cpuSeconds / one.cpuSeconds,
        atMost: 2,
      });
    }
    printStandings(standings);
    return figures;
  },
};

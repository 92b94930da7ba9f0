import { scaled, type Scenario } from "../support/scenario";
import { floor, skein } from "../workload/contenders";
import { printStandings, race, type Standing } from "../workload/race";

const cpuPerChild = ({ cpuSeconds, children }: Standing): number => (cpuSeconds / children) * 1_000;

export const fanOut: Scenario = {
  about: "one parent's streaming children, beside a program that only reads the same streams",

  async run({ scale, runs }) {
    const heat = (size: number): Promise<[Standing, Standing]> =>
      race([floor, skein()], { children: scaled(size, scale), runs });
    const heats = [await heat(10), await heat(100), await heat(500), await heat(1_000)] as const;
    printStandings(heats.flat());
    const [, [, hundred], [bare, large], [, thousand]] = heats;
    return [
      {
        name: `Wall time against the floor, ${large.children} children`,
        value: large.wallSeconds / bare.wallSeconds,
        atMost: 1.5,
      },
      {
        name: `CPU per child at ${thousand.children} children against ${hundred.children}`,
        value: cpuPerChild(thousand) / cpuPerChild(hundred),
        atMost: 1,
      },
    ];
  },
};

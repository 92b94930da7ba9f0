import { uniformInt } from "pure-rand/distribution/uniformInt";
import { mersenne } from "pure-rand/generator/mersenne";

export type Random = ReturnType<typeof seeded>;

export function seeded(seed: number) {
  const generator = mersenne(seed);
  const int = (least: number, most: number) => uniformInt(generator, least, most);
  return {
    int,
    chance: (probability: number) => int(0, 9_999) < probability * 10_000,
    pick: <Item>(items: readonly Item[]) => items[int(0, Math.max(0, items.length - 1))]!,
    /** One of the choices, each as likely as its weight. */
    weighted<Choice>(choices: [weight: number, choice: Choice][]) {
      let left = int(
        1,
        choices.reduce((sum, [weight]) => sum + weight, 0),
      );
      return choices.find(([weight]) => (left -= weight) <= 0)![1];
    },
  };
}

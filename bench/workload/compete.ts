import type { Protocol } from "@/lib/domain/models";
import { costOf, ownUsage, type Cost } from "../support/usage";

/** What a contender is asked to do. */
export interface Entry {
  children: number;
  protocol: Protocol;
  baseUrl: string;
  /** Where it stores its work, if it does. */
  databaseFile: string;
}

export interface Outcome extends Cost {
  /** The parent's last words. */
  answer: string;
  /** How much of the children's text reached the consumer. */
  childChars: number;
}

export type FanOut = (entry: Entry, onChildText: (text: string) => void) => Promise<string>;

/** The main function of a contender's process. Its imports are done by now, and so not counted. */
export async function compete(fanOut: FanOut): Promise<void> {
  const entry = JSON.parse(process.argv[2]!) as Entry;
  let answer = "";
  let childChars = 0;
  const cost = await costOf(ownUsage, async () => {
    answer = await fanOut(entry, (text) => (childChars += text.length));
  });
  const outcome: Outcome = { ...cost, answer, childChars };
  process.stdout.write(`\n${JSON.stringify(outcome)}`, () => process.exit());
}

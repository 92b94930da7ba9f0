// One conversation through a provider package alone. Prints the CPU seconds of its timed steps.
import type { Protocol } from "@/lib/domain/models";
import { costOf, ownUsage } from "../support/usage";
import { providerConversation } from "../workload/provider-conversation";

export interface StepsEntry {
  protocol: Protocol;
  baseUrl: string;
  /** Each is the length of a conversation, whose next `timed` steps are timed. */
  lengths: number[];
  timed: number;
}

const entry = JSON.parse(process.argv[2]!) as StepsEntry;
const seconds: number[] = [];
for (const length of entry.lengths) {
  const conversation = providerConversation(entry, "Go.", "list_agents");
  const take = async (steps: number): Promise<void> => {
    for (let left = steps; left > 0; left--) {
      conversation.extend(await conversation.step(() => {}), ["No agents."]);
    }
  };
  await take(length);
  seconds.push((await costOf(ownUsage, () => take(entry.timed))).cpuSeconds);
}
process.stdout.write(`\n${JSON.stringify(seconds)}`, () => process.exit());

import { setTimeout as sleep } from "node:timers/promises";
import type { CDPSession } from "@playwright/test";
import type { MessagePage } from "@/lib/domain/message";
import type { Session } from "@/lib/domain/session";
import type { Figure } from "../../support/results";
import type { Scenario } from "../../support/scenario";
import { timeToOpen } from "./probes";
import { onStage, untilRunning } from "./stage";
import { MESSAGE, type View, VIEWS } from "./views";
import { endlessWork, STREAMING_CHILDREN } from "./workloads";

const SAMPLES = 30;
/** How far each may rise from the middle third of the run to the last, and still be flat. */
const ALLOWED_RISE = { "heap, MB": 2, "DOM nodes": 500, listeners: 50 };

type Sample = Record<keyof typeof ALLOWED_RISE, number>;

export const browserMemory: Scenario = {
  about: "a tab's heap, DOM nodes and listeners, while a chat and 200 children stream",
  isOptional: true,

  run: ({ minutes }) =>
    onStage(async (stage) => {
      const id = await stage.startChat(endlessWork(STREAMING_CHILDREN));
      await untilRunning(stage, id, STREAMING_CHILDREN);
      const tabs = [];
      for (const view of VIEWS) {
        const page = await stage.newPage();
        await timeToOpen(page, `/s/${id}${view.query}`, [[MESSAGE], ...view.sights]);
        const devtools = await page.context().newCDPSession(page);
        tabs.push({ view, devtools, samples: [] as Sample[] });
      }
      const start = performance.now();
      for (let taken = 1; taken <= SAMPLES; taken++) {
        await sleep(Math.max(0, start + (minutes * 60_000 * taken) / SAMPLES - performance.now()));
        for (const { devtools, samples } of tabs) samples.push(await sampleOf(devtools));
      }
      // Memory is flat for nothing if the work has stopped.
      await untilRunning(stage, id, STREAMING_CHILDREN);
      const { status } = await stage.member.json<Session>(`/api/sessions/${id}`);
      if (status !== "running") throw new Error(`The chat is ${status}, and no longer streams.`);
      const { messages } = await stage.member.json<MessagePage>(
        `/api/sessions/${id}/messages?view=all&limit=1`,
      );
      return [
        { name: "Messages in the chat at the end", value: messages[0]!.seq! },
        ...tabs.flatMap(({ view, samples }) => risesOf(view, samples)),
      ];
    }),
};

async function sampleOf(devtools: CDPSession): Promise<Sample> {
  await devtools.send("HeapProfiler.collectGarbage");
  const { usedSize } = await devtools.send("Runtime.getHeapUsage");
  const { nodes, jsEventListeners } = await devtools.send("Memory.getDOMCounters");
  return { "heap, MB": usedSize / 1e6, "DOM nodes": nodes, listeners: jsEventListeners };
}

/** Prints every sample. By means, because a transcript fills up and lets go in turns. */
function risesOf({ name: view, keepsSteps }: View, samples: Sample[]): Figure[] {
  const third = SAMPLES / 3;
  return (Object.keys(ALLOWED_RISE) as (keyof Sample)[]).map((name) => {
    const values = samples.map((sample) => sample[name]);
    console.log(`${view}, ${name}: ${values.map((value) => Number(value.toFixed(1))).join(" ")}`);
    const meanFrom = (start: number): number =>
      values.slice(start, start + third).reduce((sum, value) => sum + value) / third;
    return {
      name: `${view}: rise in ${name}`,
      value: meanFrom(2 * third) - meanFrom(third),
      atMost: keepsSteps && name !== "listeners" ? undefined : ALLOWED_RISE[name],
    };
  });
}

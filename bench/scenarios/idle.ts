import { setTimeout as sleep } from "node:timers/promises";
import { startModel } from "@/e2e/support/model";
import { MeteredServer } from "../support/metered-server";
import type { Scenario } from "../support/scenario";
import type { Cost } from "../support/usage";
import { watch } from "../support/viewer";

/** The index catches up in one stretch, and V8 tidies the heap in another. Polling shows in all. */
const STRETCHES = 3;
const STRETCH_MS = 7_000;

export const idle: Scenario = {
  about: "a server that has finished its work, with one viewer still on the chat",

  async run() {
    const model = await startModel(() => "Hello.");
    const server = await MeteredServer.start(model.env);
    const id = await server.newChat();
    await watch(server.http, id);
    await server.ask(id, "Hello.");
    const costs: Cost[] = [];
    while (costs.length < STRETCHES) costs.push(await server.costOf(() => sleep(STRETCH_MS)));
    const [quietest] = costs.toSorted((a, b) => a.cpuSeconds - b.cpuSeconds);
    const { cpuSeconds, wallSeconds, wakings, peakBytes } = quietest!;
    await model.close();
    return [
      { name: "CPU", value: (cpuSeconds / wallSeconds) * 100, unit: "% of a core", atMost: 0.1 },
      {
        name: "Wakings of any thread",
        value: wakings / wallSeconds,
        unit: "per second",
        atMost: 1,
      },
      { name: "Peak memory", value: peakBytes / 1e6, unit: "MB" },
    ];
  },
};

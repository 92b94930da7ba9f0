import { setTimeout as sleep } from "node:timers/promises";
import { startModel } from "@/e2e/support/model";
import { MeteredServer } from "../support/metered-server";
import type { Scenario } from "../support/scenario";
import { watch } from "../support/viewer";

/** The index catches up, and V8 tidies the heap. */
const SETTLING_MS = 30_000;
const IDLE_MS = 60_000;

export const idle: Scenario = {
  about: "a server that has finished its work, with one viewer still on the chat",

  async run() {
    const model = await startModel(() => "Hello.");
    const server = await MeteredServer.start(model.env);
    const id = await server.newChat();
    await watch(server.http, id);
    await server.ask(id, "Hello.");
    await sleep(SETTLING_MS);
    const { cpuSeconds, wallSeconds, wakings, peakBytes } = await server.costOf(() =>
      sleep(IDLE_MS),
    );
    await model.close();
    return [
      { name: "CPU", value: (cpuSeconds / wallSeconds) * 100, unit: "% of a core", atMost: 0.1 },
      {
        name: "Wakings of any thread",
        value: wakings / wallSeconds,
        unit: "per second",
        atMost: 0.5,
      },
      { name: "Peak memory", value: peakBytes / 1e6, unit: "MB" },
    ];
  },
};

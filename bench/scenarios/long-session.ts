import { check } from "../support/check";
import { startForgetfulModel } from "../support/forgetful-model";
import { LARGE_BUDGET, MeteredServer } from "../support/metered-server";
import { scaled, type Scenario } from "../support/scenario";

const EARLY_STEP = 20;
/** One step is too short to time, so each figure is the mean of this many. */
const TIMED_STEPS = 100;
const MAX_PADDING_CHARS = 200_000;

export const longSession: Scenario = {
  about: "the CPU of step 2,000 in a session, against step 20",

  async run({ scale }) {
    const lateStep = scaled(2_000, scale);
    let stepsLeft = 0;
    let requestChars = 0;
    const model = await startForgetfulModel(({ raw }) => {
      requestChars = raw.length;
      return --stepsLeft > 0 ? { text: "Looking.", calls: [["list_agents", {}]] } : "Done.";
    });
    const env = { ...model.env, ...LARGE_BUDGET, SKEIN_MAX_STEPS: lateStep + TIMED_STEPS };
    const server = await MeteredServer.start(env);

    async function millisecondsPerStep(id: string, steps: number, text = "Go."): Promise<number> {
      // A search brings the index up to date, which would else fall on these steps.
      await server.http.json("/api/search?q=looking");
      stepsLeft = steps;
      const { cpuSeconds } = await server.costOf(() => server.ask(id, text));
      check("Steps left", stepsLeft, 0);
      return (cpuSeconds / steps) * 1_000;
    }

    // The long session goes first, so that both meet a server that has warmed up.
    const long = await server.newChat();
    await millisecondsPerStep(long, lateStep);
    const lateChars = requestChars;
    const late = await millisecondsPerStep(long, TIMED_STEPS);

    const short = await server.newChat();
    await millisecondsPerStep(short, EARLY_STEP);
    const early = await millisecondsPerStep(short, TIMED_STEPS);

    const padded = await server.newChat();
    await millisecondsPerStep(padded, EARLY_STEP);
    while (requestChars < lateChars) {
      const chars = Math.min(lateChars - requestChars, MAX_PADDING_CHARS);
      await millisecondsPerStep(padded, 1, "x".repeat(chars));
    }
    const equallyLong = await millisecondsPerStep(padded, TIMED_STEPS);
    await model.close();

    const request = `a request of ${Math.round(lateChars / 1_000)} kB`;
    return [
      { name: `CPU of step ${EARLY_STEP}`, value: early, unit: "ms" },
      { name: `CPU of step ${EARLY_STEP} with ${request}`, value: equallyLong, unit: "ms" },
      { name: `CPU of step ${lateStep} with ${request}`, value: late, unit: "ms" },
      {
        name: "The late step against the early, equally long",
        value: late / equallyLong,
        atMost: 2,
      },
    ];
  },
};

import { delegate, finish } from "@/e2e/support/agents";
import type { Script } from "@/e2e/support/model";
import { startForgetfulModel } from "../support/forgetful-model";
import { endlessReply, watchLiveStream } from "../support/live-stream";
import { LARGE_BUDGET, MeteredServer } from "../support/metered-server";
import type { Figure } from "../support/results";
import { scaled, times, type Scenario } from "../support/scenario";
import { watch } from "../support/viewer";
import { until } from "../support/waiting";
import { skein } from "../workload/contenders";
import { printStandings, race, type Standing } from "../workload/race";

const RESULT = "A finding of some length. ".repeat(20);

export const viewers: Scenario = {
  about: "200 viewers on one streaming tree against one, and all opening a large tree at once",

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
    return [...figures, ...(await arriveAtOnce(crowd, scaled(1_000, scale)))];
  },
};

async function arriveAtOnce(crowd: number, children: number): Promise<Figure[]> {
  const script: Script = (request) => {
    if (request.firstUser.includes("Job")) return finish(RESULT);
    if (request.firstUser !== "Go.") return endlessReply(request);
    return request.called.length > 0 ? "Noted." : delegate(...times(children, (at) => `Job ${at}`));
  };
  const model = await startForgetfulModel(script);
  const server = await MeteredServer.start({ ...model.env, ...LARGE_BUDGET });
  const id = await server.newChat();
  await server.ask(id, "Go.");
  await server.http.json("/api/search?q=finding");
  const live = await watchLiveStream(server.http);

  async function open(): Promise<void> {
    const viewer = await watch(server.http, id);
    await until("a viewer has its whole snapshot", viewer.lookFor("\n\n"));
    viewer.close();
  }
  let cpuSeconds = 0;
  const gapMs = await live.longestGapDuring(async () => {
    ({ cpuSeconds } = await server.costOf(() => Promise.all(times(crowd, open))));
  });
  await server.http.kill("SIGKILL");
  await model.close();
  const name = `${crowd} viewers open ${children} children at once`;
  return [
    { name: `${name}: CPU`, value: cpuSeconds, unit: "s" },
    { name: `${name}: another stream's longest wait`, value: gapMs, unit: "ms", atMost: 500 },
  ];
}

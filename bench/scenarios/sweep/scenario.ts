import type { Env } from "@/e2e/support/process";
import { startSite } from "@/e2e/support/web";
import { startForgetfulModel } from "../../support/forgetful-model";
import { LARGE_BUDGET, MeteredServer } from "../../support/metered-server";
import { printTable, rounded } from "../../support/results";
import { scaled, type Scenario } from "../../support/scenario";
import type { Cost } from "../../support/usage";
import { chatFeatures } from "./chats";
import { commandFeatures } from "./commands";
import { articleAt, fileFeatures } from "./files";
import { fetchAll, obedientModel, type Feature, type Setting } from "./setting";

const SMALL = 10;

export const sweep: Scenario = {
  about: "each other feature once, over HTTP or the command line, on a small input and a large one",

  async run({ scale }) {
    const large = SMALL * scaled(100, scale);
    const model = await startForgetfulModel(obedientModel);
    const site = await startSite((request, response) => {
      response.writeHead(200, { "content-type": "text/html" }).end(articleAt(request.url!));
    });
    const env: Env = { ...model.env, ...LARGE_BUDGET, SKEIN_ALLOW_PRIVATE: "127.0.0.1" };
    const server = await MeteredServer.start(env);

    async function sweepAt(n: number): Promise<Map<string, Cost>> {
      const chatId = await server.newChat({ approvals: "automatic" });
      const setting: Setting = { n, server, env, chatId };
      const features: Feature[] = [
        ...chatFeatures(setting),
        ...(await fileFeatures(setting, site.url)),
        ...commandFeatures(setting),
        [
          "Delete the chat",
          () => fetchAll(setting, `/api/sessions/${chatId}`, { method: "DELETE" }),
        ],
      ];
      const costs = new Map<string, Cost>();
      for (const [name, use] of features) costs.set(name, await server.costOf(use));
      return costs;
    }

    const first = await sweepAt(SMALL);
    const second = await sweepAt(large);
    site.close();
    await model.close();
    printTable(
      ["ms", `First use, n = ${SMALL}`, `n = ${rounded(large)}`, "The server's CPU in that"],
      [...second].map(([name, { wallSeconds, cpuSeconds }]) => [
        name,
        ...[first.get(name)!.wallSeconds, wallSeconds, cpuSeconds].map((seconds) =>
          rounded(Math.round(seconds * 1_000)),
        ),
      ]),
    );
    return [];
  },
};

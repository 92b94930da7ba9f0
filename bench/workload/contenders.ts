import { basename, dirname } from "node:path";
import { startProcess, type Env } from "@/e2e/support/process";
import { MeteredServer } from "../support/metered-server";
import { programFile } from "../support/programs";
import { watch } from "../support/viewer";
import { until } from "../support/waiting";
import type { Entry, Outcome } from "./compete";
import { connectModel } from "./paced-model";
import { LAST_WORDS, promptFor } from "./script";

/** No contender may report to its maker, or look anything up. */
const OFFLINE: Env = {
  NODE_ENV: "production",
  DO_NOT_TRACK: 1,
  LANGSMITH_TRACING: "false",
  LANGCHAIN_TRACING_V2: "false",
  MASTRA_TELEMETRY_DISABLED: 1,
  MASTRA_OFFLINE: 1,
  MASTRA_AUTO_REFRESH_PROVIDERS: "false",
  OTEL_SDK_DISABLED: "true",
};

export interface Contender {
  name: string;
  run(entry: Entry): Promise<Outcome & { indexSeconds?: number }>;
}

/** Gives a program its entry as JSON, and reads the same from the last line that it prints. */
export async function runProgram<Answer>(file: string, entry: object): Promise<Answer> {
  const command = [process.execPath, file, JSON.stringify(entry)];
  const { code, stdout, stderr } = await startProcess(command, { env: OFFLINE }).ended;
  if (code !== 0) throw new Error(`${basename(file)} failed:\n${stderr}`);
  return JSON.parse(stdout.split("\n").at(-1)!) as Answer;
}

/** A contender that is a program of its own, whose main function is `compete`. */
export function program(name: string, file: string): Contender {
  return { name, run: (entry) => runProgram<Outcome>(file, entry) };
}

export const floor = program("Floor", programFile("floor"));

/** The production server with viewers on the chat, from the message until all have the answer. */
export function skein(viewerCount = 1): Contender {
  return {
    name: viewerCount === 1 ? "Skein" : `Skein, ${viewerCount} viewers`,
    async run({ children, protocol, baseUrl, databaseFile }) {
      const env = { SKEIN_MAX_RUNNING: children };
      const server = await MeteredServer.start(env, dirname(databaseFile));
      const id = await server.newChat({ model: await connectModel(server, baseUrl, protocol) });
      const viewers = await Promise.all(
        Array.from({ length: viewerCount }, () => watch(server.http, id)),
      );
      const sightings = viewers.map((viewer) => viewer.lookFor(LAST_WORDS));
      const cost = await server.costOf(async () => {
        await server.send(id, promptFor(children));
        await until("every viewer has the answer", () => sightings.every((hasSeen) => hasSeen()));
        await server.untilQuiet(id);
      });
      // Indexing waits for a pause in the work, but a search makes it catch up at once.
      const indexing = await server.costOf(() => server.http.json("/api/search?q=lorem"));

      // A viewer of the chat gets only the tails of the children's text, so the rest is read back.
      let childChars = 0;
      for (const child of await server.childrenOf(id)) {
        childChars += (await server.repliesOf(child.id)).join("").length;
      }
      const answer = (await server.repliesOf(id)).at(-1)!;
      for (const viewer of viewers) viewer.close();
      await server.http.kill();
      return { ...cost, answer, childChars, indexSeconds: indexing.cpuSeconds };
    },
  };
}

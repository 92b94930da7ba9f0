import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { finish } from "@/e2e/support/agents";
import { gate, startModel, type Script } from "@/e2e/support/model";
import { unlessAborted } from "@/lib/util/clock";
import { MeteredServer } from "../support/metered-server";
import { median, percentile, type Figure } from "../support/results";
import { scaled, type Scenario } from "../support/scenario";
import { watch } from "../support/viewer";
import { connectModel, withPacedModel } from "../workload/paced-model";
import { CHUNK_GAP_MS, promptFor } from "../workload/script";

const CHUNKS = 10;
const PATIENCE_MS = 30_000;
/** Long enough for the parent's turn to end first. */
const CHILD_WORK_MS = 150;

/** Each in milliseconds. The model and the viewer share this process, and so its clock. */
type Delays = Record<"chunk" | "send" | "result", number[]>;

export const latency: Scenario = {
  about: "the delays that Skein adds, when idle and during another tree's fan-out",

  async run({ scale, repeat }) {
    const children = scaled(500, scale);
    const probe = new Probe();
    const model = await startModel(probe.script);
    const server = await MeteredServer.start({ ...model.env, SKEIN_MAX_RUNNING: children });
    // The first round loads the routes' code.
    await probe.measure(server, (round) => round < 1);
    const idle = await probe.measure(server, (round) => round < repeat);
    const loaded = await withPacedModel(async (baseUrl) => {
      const settings = { model: await connectModel(server, baseUrl) };
      const load = { isOver: false };
      async function fanOutThrice(): Promise<void> {
        for (let count = 0; count < 3; count++) {
          const id = await server.newChat(settings);
          const viewer = await watch(server.http, id);
          await server.ask(id, promptFor(children));
          viewer.close();
        }
        load.isOver = true;
      }
      return (await Promise.all([probe.measure(server, () => !load.isOver), fanOutThrice()]))[0];
    });
    await model.close();
    return [...figuresOf("Idle", idle), ...figuresOf(`Beside ${children} children`, loaded)];
  },
};

function figuresOf(when: string, { chunk, send, result }: Delays): Figure[] {
  return [
    { name: "chunk to viewer, 95th percentile", value: percentile(chunk, 0.95), atMost: 60 },
    { name: "Send to request, median", value: median(send), atMost: 25 },
    { name: "child's result to parent's request, median", value: median(result), atMost: 25 },
  ].map((figure) => ({ ...figure, name: `${when}: ${figure.name}`, unit: "ms" }));
}

/** In each round a new chat streams a reply, delegates, and is woken by the result. */
class Probe {
  private readonly parent = new EventEmitter();
  private delays: Delays = { chunk: [], send: [], result: [] };
  private sentAt = 0;
  private resultAt = 0;

  readonly script: Script = async ({ firstUser, called, notices }) => {
    if (firstUser !== "Go.") {
      await sleep(CHILD_WORK_MS);
      this.resultAt = performance.now();
      return finish("Done.");
    }
    if (called.length === 0) {
      this.delays.send.push(performance.now() - this.sentAt);
      return timedChunks();
    }
    if (notices.length === 0) return "Waiting.";
    this.delays.result.push(performance.now() - this.resultAt);
    this.parent.emit("woken");
    return "Done.";
  };

  async measure(server: MeteredServer, goesOn: (round: number) => boolean): Promise<Delays> {
    this.delays = { chunk: [], send: [], result: [] };
    for (let round = 0; goesOn(round); round++) await this.playRound(server);
    return this.delays;
  }

  private async playRound(server: MeteredServer): Promise<void> {
    const id = await server.newChat();
    const seen = new Set<string>();
    const allSeen = gate();
    const viewer = await watch(server.http, id, (event) => {
      if (event.type !== "update") return;
      // The last chunks may first show in the stored reply.
      const texts = [event.draft, event.delta, ...(event.messages ?? [])].map((one) => one?.text);
      for (const [stamp] of texts.join(" ").matchAll(/\d+\.\d+/g)) {
        if (!seen.has(stamp)) this.delays.chunk.push(performance.now() - Number(stamp));
        seen.add(stamp);
      }
      if (seen.size === CHUNKS) allSeen.open();
    });
    this.sentAt = performance.now();
    await Promise.all([once(this.parent, "woken"), server.send(id, "Go.")]);
    // To leave now would drop the slowest chunks from the figure.
    await unlessAborted(allSeen.pass(), AbortSignal.timeout(PATIENCE_MS));
    viewer.close();
  }
}

/** Each chunk's text is the time at which it was sent. */
async function* timedChunks(): AsyncGenerator<string | { calls: [string, object][] }> {
  for (let count = 0; count < CHUNKS; count++) {
    await sleep(CHUNK_GAP_MS);
    yield `${performance.now().toFixed(3)} `;
  }
  yield { calls: [["delegate", { task: "Work." }]] };
}

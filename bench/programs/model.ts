// The model of the fan-out. `GET` answers with what it has served.
import { CHUNK_GAP_MS, replyTo, type Tally } from "../workload/script";
import { serveWires } from "../workload/wire-server";

const tally: Tally = { calls: [], results: 0 };
const { baseUrl } = await serveWires({
  replyTo: (heard) => replyTo(heard, tally),
  chunkGapMs: CHUNK_GAP_MS,
  tally,
});
console.log(baseUrl);

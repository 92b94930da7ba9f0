import { printTable, rounded } from "../support/results";
import { scaled, type Scenario } from "../support/scenario";
import { skein, type Contender } from "../workload/contenders";
import { peer } from "../workload/peer";
import { runOnce } from "../workload/race";
import { CHUNK_GAP_MS, childOf, replyTo, type Tally } from "../workload/script";
import { TokenMeter } from "../workload/token-meter";
import { serveWires } from "../workload/wire-server";

/** Real children end one after another, further apart than a parent's short reply takes. */
const STAGGER_MS = 100;
/** What a cached token costs, against any other. */
const CACHED_PRICE = 0.1;

interface Bill {
  name: string;
  parentCalls: number;
  parent: number;
  children: number;
  all: number;
  withCache: number;
}

export const tokens: Scenario = {
  about: "the input tokens of a fan-out whose children end one after another, beside deepagents",
  isOptional: true,

  async run({ scale }) {
    const children = scaled(100, scale);
    const theirs = await billOf(await peer("`deepagents`", "deepagents"), children);
    const ours = await billOf(skein(), children);
    printTable(
      ["Contender", "Parent calls", "Parent tokens", "Child tokens", "All", "With a cache"],
      [ours, theirs].map((bill) => [
        bill.name,
        ...[bill.parentCalls, bill.parent, bill.children, bill.all, bill.withCache].map(rounded),
      ]),
    );
    const cached = ours.withCache / theirs.withCache;
    return [
      { name: `Parent calls, ${children} children`, value: ours.parentCalls, atMost: 4 },
      { name: `Input tokens against ${theirs.name}`, value: ours.all / theirs.all, atMost: 0.85 },
      { name: "The same with a cache", value: cached, atMost: 1.05 },
    ];
  },
};

async function billOf(contender: Contender, count: number): Promise<Bill> {
  const tally: Tally = { calls: [], results: 0 };
  const meter = new TokenMeter();
  const { baseUrl, server } = await serveWires({
    replyTo(heard, body) {
      const child = childOf(heard);
      meter.count(child === undefined ? "parent" : "children", body);
      const delayMs = child && heard.called.length === 0 ? child * STAGGER_MS : 0;
      return { ...replyTo(heard, tally), delayMs };
    },
    chunkGapMs: CHUNK_GAP_MS,
    tally,
  });
  await runOnce(contender, { children: count }, baseUrl).finally(() => server.close());

  const { parent, children } = meter.input;
  const all = parent.tokens + children.tokens;
  return {
    name: contender.name,
    parentCalls: parent.calls,
    parent: parent.tokens,
    children: children.tokens,
    all,
    withCache: all - (parent.cached + children.cached) * (1 - CACHED_PRICE),
  };
}

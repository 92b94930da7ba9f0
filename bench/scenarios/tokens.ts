import { check } from "../support/check";
import { MeteredServer } from "../support/metered-server";
import { printTable, rounded } from "../support/results";
import { scaled, type Scenario } from "../support/scenario";
import { skein, type Contender } from "../workload/contenders";
import { connectModel } from "../workload/paced-model";
import { peer } from "../workload/peer";
import { runOnce } from "../workload/race";
import { jobsSheet, ROWS_OUTPUT, ROWS_PROMPT, rowsParentReply } from "../workload/rows-script";
import {
  CALLS_PER_CHILD,
  CHUNK_GAP_MS,
  childOf,
  LAST_WORDS,
  replyTo,
  type Heard,
  type Reply,
  type Tally,
} from "../workload/script";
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
    const asRows = await billOfRows(children);
    printTable(
      ["Contender", "Parent calls", "Parent tokens", "Child tokens", "All", "With a cache"],
      [ours, asRows, theirs].map((bill) => [
        bill.name,
        ...[bill.parentCalls, bill.parent, bill.children, bill.all, bill.withCache].map(rounded),
      ]),
    );
    const cached = ours.withCache / theirs.withCache;
    return [
      { name: `Parent calls, ${children} children`, value: ours.parentCalls, atMost: 4 },
      { name: `Input tokens against ${theirs.name}`, value: ours.all / theirs.all, atMost: 0.85 },
      { name: "The same with a cache", value: cached, atMost: 1.05 },
      {
        name: "Input tokens as rows, against the same",
        value: asRows.all / theirs.all,
        atMost: 0.5,
      },
    ];
  },
};

function billOf(contender: Contender, children: number): Promise<Bill> {
  return metered(contender.name, replyTo, (baseUrl) => runOnce(contender, { children }, baseUrl));
}

/** The same jobs as an attached sheet, whose rows' children have one tool. */
function billOfRows(count: number): Promise<Bill> {
  return metered("Skein, as rows", rowsParentReply, async (baseUrl, { calls }) => {
    const server = await MeteredServer.start({ SKEIN_MAX_RUNNING: count });
    const { http } = server;
    const id = await server.newChat({ model: await connectModel(server, baseUrl) });
    const upload = await http.json<{ id: string }>("/api/uploads?name=jobs.csv", {
      body: Buffer.from(jobsSheet(count)),
    });
    await http.json(`/api/sessions/${id}/messages`, {
      body: { text: ROWS_PROMPT, attachments: [upload.id] },
    });
    await server.untilQuiet(id);
    const output = await http.api(`/api/sessions/${id}/files/content?path=${ROWS_OUTPUT}`);
    check(
      "Rows with their own result",
      (await output.text()).match(/^(\d+),RESULT \1,/gm)?.length,
      count,
    );
    check(
      "Rows that made all their calls",
      calls.filter((made) => made === CALLS_PER_CHILD).length,
      count,
    );
    check("The parent finished", (await server.repliesOf(id)).at(-1), LAST_WORDS);
    await http.kill();
  });
}

async function metered(
  name: string,
  parentReply: (heard: Heard, tally: Tally) => Reply,
  work: (baseUrl: string, tally: Tally) => Promise<unknown>,
): Promise<Bill> {
  const tally: Tally = { calls: [], results: 0 };
  const meter = new TokenMeter();
  const { baseUrl, server } = await serveWires({
    replyTo(heard, body) {
      const child = childOf(heard);
      meter.count(child === undefined ? "parent" : "children", body);
      const delayMs = child && heard.called.length === 0 ? child * STAGGER_MS : 0;
      return { ...(child === undefined ? parentReply : replyTo)(heard, tally), delayMs };
    },
    chunkGapMs: CHUNK_GAP_MS,
    tally,
  });
  await work(baseUrl, tally).finally(() => server.close());

  const { parent, children } = meter.input;
  const all = parent.tokens + children.tokens;
  return {
    name,
    parentCalls: parent.calls,
    parent: parent.tokens,
    children: children.tokens,
    all,
    withCache: all - (parent.cached + children.cached) * (1 - CACHED_PRICE),
  };
}

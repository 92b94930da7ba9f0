import type { Page } from "@playwright/test";
import { transcript } from "@/e2e/support/browser";
import { gate } from "@/e2e/support/model";
import { MAX_SCRIPT_KB, weighedChat, weighPages } from "@/e2e/support/script-weight";
import type { Attachment } from "@/lib/domain/attachments";
import type { Session } from "@/lib/domain/session";
import { pluralize } from "@/lib/util/text";
import type { Figure, Result } from "../../support/results";
import type { Options, Scenario } from "../../support/scenario";
import { until } from "../../support/waiting";
import * as probes from "./probes";
import { onStage, type Stage, untilRunning } from "./stage";
import { GROUP, MESSAGE, VIEWS } from "./views";
import {
  endlessCode,
  endlessWork,
  fanOut,
  LAST_WORDS,
  RUN_OVER_TICKETS,
  STREAMING_CHILDREN,
  ticketSheet,
  triage,
  writeLongChat,
} from "./workloads";

const MESSAGES = 10_000;
const CHILDREN = 1_000;
const ROWS = 10_000;
const OPEN_MS = 1_000;
const KEY_MS = 50;
const TASK_MS = 100;
/** One dropped frame at 60 a second. */
const FRAME_MS = 34;

export const browser: Scenario = {
  about: "script weight, opening large chats, scrolling, and typing beside streaming work",

  run: (options) =>
    onStage(async (stage) => [
      ...(await weights(stage)),
      ...(await longChat(stage, options)),
      ...(await wideTree(stage, options)),
      ...(await longSheet(stage, options)),
      ...(await longCode(stage, options)),
      ...(await typing(stage, options)),
    ]),
};

async function weights(stage: Stage): Promise<Figure[]> {
  const id = await stage.startChat(weighedChat);
  const pages: [Page, Page] = [await stage.newPage(), await stage.newPage()];
  const weighed = await weighPages(stage.member, id, pages);
  for (const page of pages) await page.close();
  return (Object.keys(weighed) as (keyof typeof weighed)[]).map((name) => ({
    name: `Gzipped script on a ${name}`,
    value: weighed[name],
    unit: "kB",
    atMost: MAX_SCRIPT_KB[name],
  }));
}

/** The first round loads the route's code on the server, and is not counted. */
async function opening(
  stage: Stage,
  { repeat }: Options,
  name: string,
  path: string,
  sights: probes.Sight[],
): Promise<Result> {
  const samples: number[] = [];
  while (samples.length <= repeat / 5 || samples.length < 2) {
    const page = await stage.newPage();
    samples.push(await probes.timeToOpen(page, path, sights));
    await page.close();
  }
  return { name: `Open ${name}`, samples: samples.slice(1), targetMs: OPEN_MS };
}

function longestTask(name: string, ms: number): Figure {
  return { name: `${name}: longest task`, value: ms, unit: "ms", atMost: TASK_MS };
}

async function longChat(stage: Stage, options: Options): Promise<(Result | Figure)[]> {
  const { server, member } = stage;
  const length = Math.round(MESSAGES * options.scale);
  await server.kill();
  const owner = { kind: "person", id: member.id, name: member.name } as const;
  const path = `/s/${await writeLongChat(server.dataDir, owner, length)}`;
  await server.restart();
  const sights: probes.Sight[] = [[MESSAGE, LAST_WORDS]];
  const opened = await opening(stage, options, pluralize(length, "message"), path, sights);

  const page = await stage.newPage();
  await probes.timeToOpen(page, path, sights);
  let frames: number[] = [];
  const taskMs = await probes.longestTaskDuring(page, async () => {
    await probes.pageBackToStart(page);
    frames = await probes.scrollingFrames(transcript(page), options.repeat * 15);
  });
  await page.close();
  return [
    opened,
    { name: "Scroll far back: a frame", samples: frames, targetMs: FRAME_MS },
    longestTask("Scroll far back", taskMs),
  ];
}

async function wideTree(stage: Stage, options: Options): Promise<Result[]> {
  const children = Math.round(CHILDREN * options.scale);
  const held = gate();
  const id = await stage.startChat(fanOut(children, held));
  const results: Result[] = [];
  async function openEach(state: string, sight: probes.Sight): Promise<void> {
    for (const view of VIEWS) {
      const name = `${pluralize(children, "child", "children")} ${state}, ${view.name}`;
      const sights = [sight, ...view.sights];
      results.push(await opening(stage, options, name, `/s/${id}${view.query}`, sights));
    }
  }
  await untilRunning(stage, id, Math.min(children, STREAMING_CHILDREN));
  await openEach("at work", [GROUP]);
  held.open();
  await until("the tree is at rest", async () => !(await isBusy(stage, id)));
  await openEach("finished", [MESSAGE]);
  return results;
}

/** The table of a run over rows, while its children end and again once all have. */
async function longSheet(stage: Stage, options: Options): Promise<(Result | Figure)[]> {
  const { member } = stage;
  const rows = Math.round(ROWS * options.scale);
  const id = await stage.startChat(triage);
  const chat = `/api/sessions/${id}`;
  const upload = await member.json<Attachment>(`/api/uploads?name=${RUN_OVER_TICKETS.path}`, {
    body: ticketSheet(rows),
  });
  await member.json(`${chat}/messages`, { body: { attachments: [upload.id] } });
  await member.json(`${chat}/rows`, { body: RUN_OVER_TICKETS });

  const results: (Result | Figure)[] = [];
  const [path, sights] = [`/s/${id}?inspect=results`, [["td", "Ticket 1"]] as probes.Sight[]];
  async function scroll(state: string): Promise<void> {
    const page = await stage.newPage();
    await probes.timeToOpen(page, path, sights);
    const scroller = page.locator("section:has(> table[aria-rowcount])");
    const name = `Scroll ${pluralize(rows, "row")} ${state}`;
    let samples: number[] = [];
    const taskMs = await probes.longestTaskDuring(page, async () => {
      samples = await probes.scrollingFrames(scroller, options.repeat * 15);
    });
    await page.close();
    results.push({ name: `${name}: a frame`, samples, targetMs: FRAME_MS });
    results.push(longestTask(name, taskMs));
  }
  await scroll("at work");
  if (!(await isBusy(stage, id))) throw new Error("The run ended before it was measured.");
  await until("the run has ended", async () => !(await isBusy(stage, id)));
  await scroll("finished");
  return [...results, await opening(stage, options, pluralize(rows, "row"), path, sights)];
}

async function isBusy({ member }: Stage, id: string): Promise<boolean> {
  return (await member.json<Session>(`/api/sessions/${id}`)).busy;
}

async function typeBeside(
  stage: Stage,
  { repeat }: Options,
  what: string,
  path: string,
  sights: probes.Sight[],
): Promise<(Result | Figure)[]> {
  const page = await stage.newPage();
  await probes.timeToOpen(page, path, sights);
  const name = `Type beside ${what}`;
  let samples: number[] = [];
  const taskMs = await probes.longestTaskDuring(page, async () => {
    samples = await probes.typingDelays(page, repeat * 8);
  });
  await page.close();
  return [{ name: `${name}: a key`, samples, targetMs: KEY_MS }, longestTask(name, taskMs)];
}

async function longCode(stage: Stage, options: Options): Promise<(Result | Figure)[]> {
  const id = await stage.startChat(endlessCode);
  const results = await typeBeside(stage, options, "long code", `/s/${id}`, [[".hljs-keyword"]]);
  await stage.member.json(`/api/sessions/${id}/stop`, { body: {} });
  return results;
}

async function typing(stage: Stage, options: Options): Promise<(Result | Figure)[]> {
  const children = Math.min(Math.round(STREAMING_CHILDREN * options.scale), STREAMING_CHILDREN);
  const id = await stage.startChat(endlessWork(children));
  await untilRunning(stage, id, children);
  const results: (Result | Figure)[] = [];
  for (const { name, query, sights } of VIEWS) {
    const [what, path] = [`${children} children, ${name}`, `/s/${id}${query}`];
    results.push(...(await typeBeside(stage, options, what, path, [[MESSAGE], ...sights])));
  }
  // They must have streamed throughout.
  await untilRunning(stage, id, children);
  return results;
}

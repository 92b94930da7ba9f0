import { expect, test } from "@playwright/test";
import { faultsIn } from "../support/openapi";
import { endProcesses } from "../support/process";
import { bearer } from "../support/server";
import { appRoutes, fill } from "./app-routes";
import { startMarkedChat, type Reach } from "./marked-chat";
import { tap, type Tap } from "./tap";

/** These answer alike for every session of a tree, or need an id that the story gives elsewhere. */
const OF_THE_TREE = /\/(files|outputs|pictures|attachments)\b/;

const COMMENTS = ["comment", "comment-thread", "comment-on-call", "comment-above", "comment-later"];

const NOT_FOUND = /NEXT_HTTP_ERROR_FALLBACK;404/;

interface Reading {
  name: string;
  token?: string;
  headers: Record<string, string>;
  /** The markers that it must find. It must find no other. */
  reaches: Reach[];
  /** Those among them that it leaves out by choice. */
  omits?: string[];
  heard: { answer: Tap; asked: string }[];
}

test.afterEach(endProcesses);

test("no byte that a link can reach holds anything that the link hides", async () => {
  test.slow();
  const chat = await startMarkedChat();
  const { server, model, owner, visitor, ids, markers } = chat;
  const reads = (await appRoutes(server))
    .filter((route) => route.startsWith("GET /api/"))
    .map((route) => route.slice("GET ".length));
  const isTop = (id: string) => id === ids.chat || id === ids.shared;

  async function share(live: boolean) {
    const made: Reading[] = [];
    for (const target of ["chat", "shared"] as const) {
      for (const detail of ["conversation", "full"]) {
        // Half of them, so that each other term is tried both with comments and without.
        const comments = live === ((target === "chat") === (detail === "full"));
        const body = { audience: "public", detail, live, comments, files: [chat.ticked] };
        const { token } = await owner.json(`/api/sessions/${ids[target]}/shares`, { body });
        const reaches: Reach[] = ["every"];
        if (detail === "full") reaches.push("full");
        if (target === "chat") reaches.push("above");
        if (target === "chat" && detail === "full") reaches.push("above-full");
        if (live) reaches.push("later");
        if (live && detail === "full") reaches.push("later-full");
        const name = `${live ? "live" : "frozen"} link to ${target}, ${detail}`;
        made.push({
          name,
          token,
          headers: bearer(token),
          reaches,
          omits: comments ? [] : COMMENTS,
          heard: [],
        });
      }
    }
    return made;
  }

  async function shareCardsOnly(): Promise<Reading> {
    const body = { audience: "public", childTranscripts: false, files: [chat.ticked] };
    const { token } = await owner.json(`/api/sessions/${ids.shared}/shares`, { body });
    const name = "link without children's transcripts";
    const omits = ["grandchild-text", "draft", "workflow-phase", ...COMMENTS];
    return { name, token, headers: bearer(token), reaches: ["every", "later"], omits, heard: [] };
  }

  /** Streams go on listening, so that they hear all that happens afterwards. */
  async function listen({ headers, heard }: Reading) {
    for (const id of await chat.sessionIds()) {
      heard.push({ answer: await tap(server, `/api/sessions/${id}/events`, headers), asked: "" });
    }
  }

  /** Every read route and page, for each of these sessions. */
  async function crawl({ token, headers, heard }: Reading, sessionIds: string[]) {
    const hear = async (path: string, asked = "", sent = headers) =>
      heard.push({ answer: await tap(server, path, sent), asked });
    const paths = sessionIds.flatMap((id) => [
      ...reads
        .filter((pattern) => isTop(id) || !OF_THE_TREE.test(pattern))
        .map((pattern) => fill(pattern, { id, step: "latest" })),
      `/api/sessions/${id}/export?format=json`,
      ...["all", "agent"].map((view) => `/api/sessions/${id}/messages?view=${view}`),
    ]);
    // All at once, they would overflow the server's queue of connections.
    for (const path of new Set([...paths, ...outputPaths])) await hear(path);
    for (const id of [ids.chat, ids.shared]) {
      await hear(`/api/sessions/${id}/messages?view=all&before=1000`);
      if (token) await hear(`/share/${token}/${id}`, id, { rsc: "1" });
      for (const one of chat.attachmentIds) await hear(`/api/sessions/${id}/pictures/${one}`);
      for (const path of [chat.ticked, "private.txt", "long.txt", "attached.txt"]) {
        await hear(`/api/sessions/${id}/files/content?path=${path}`);
        await hear(`/api/sessions/${id}/files/preview?path=${path}`);
        for (const digest of chat.digests) {
          await hear(`/api/sessions/${id}/files/content?path=${path}&digest=${digest}`);
        }
      }
    }
    // A page's HTML holds its React payload too.
    for (const id of token ? sessionIds : []) await hear(`/share/${token}/${id}`, id, {});
  }

  /** What a member can make of it is within its reach too. */
  async function continueFrom({ token, heard }: Reading) {
    for (const sessionId of everyId) {
      const response = await visitor.api("/api/shares/continue", { body: { token, sessionId } });
      if (!response.ok) continue;
      const path = `/api/sessions/${(await response.json()).id}/messages?view=agent`;
      heard.push({ answer: await tap(server, path, { cookie: visitor.cookie }), asked: "" });
    }
  }

  const control: Reading = {
    name: "owner",
    headers: { cookie: owner.cookie },
    reaches: ["every", "full", "above", "above-full", "later", "later-full", "none"],
    heard: [],
  };
  const live = [...(await share(true)), await shareCardsOnly()];
  await Promise.all([control, ...live].map(listen));
  await chat.work();
  const frozen = await share(false);
  await Promise.all([control, ...live].map(listen));
  await chat.workOn();
  const everyId = await chat.sessionIds();
  const outputPaths = (await Promise.all(everyId.map((id) => chat.outputPaths(id)))).flat();
  await Promise.all([control, ...live, ...frozen].map((reading) => crawl(reading, everyId)));
  await Promise.all([...live, ...frozen].map(continueFrom));

  const named = (isWanted: (marker: { reach: Reach; text: string }) => boolean) =>
    [...markers].filter(([, marker]) => isWanted(marker)).map(([name]) => name);
  for (const { name, reaches, omits = [], heard } of [control, ...live, ...frozen]) {
    // A page that is not found repeats the address that was asked for.
    const text = heard
      .map(({ answer, asked }) =>
        NOT_FOUND.test(answer.text) ? answer.text.replaceAll(asked, "") : answer.text,
      )
      .join();
    expect
      .soft(
        named((marker) => text.includes(marker.text)),
        name,
      )
      .toEqual(
        named((marker) => reaches.includes(marker.reach)).filter((one) => !omits.includes(one)),
      );
    expect.soft(text.includes(server.dataDir), `${name}: a storage path`).toBe(false);
  }

  // No other test has such varied answers to hold against the OpenAPI document.
  const answers = [control, ...live].flatMap(({ heard }) => heard.map(({ answer }) => answer));
  expect(answers.filter(({ path }) => path.startsWith("/api/")).flatMap(faultsIn)).toEqual([]);

  const sentToModel = model.requests.map(({ raw, headers }) => raw + headers.authorization).join();
  expect(named(({ reach, text }) => reach === "model" && !sentToModel.includes(text))).toEqual([]);
  expect(model.faults).toEqual([]);
  await model.close();
});

import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startModel } from "@/e2e/support/model";
import { cookieFrom } from "@/e2e/support/people";
import { startServer, type TestServer } from "@/e2e/support/server";
import type { ChatPage } from "@/lib/domain/chats";
import { pluralize } from "@/lib/util/text";
import { endlessReply, watchLiveStream, type LiveStream } from "../../support/live-stream";
import type { Result } from "../../support/results";
import type { Scenario } from "../../support/scenario";
import { copyOfArchive } from "./copy";
import { RARE_WORD } from "./history";
import { WIDE_CHAT_CHILDREN, type Member, type Seed } from "./seed";

const PAGE_MS = 50;
const SEARCH_MS = 200;
/** A stream sends every 25 ms. A wait of four times that is a stall. */
const GAP_MS = 100;
/** More than the server keeps cached. */
const EVICTING_CHATS = 40;

const QUERIES: [kind: string, q: string, isFound: boolean][] = [
  ["rare", RARE_WORD, true],
  ["common", "the", true],
  // Every trigram of it is common, which is the hardest kind of word to rule out.
  ["absent", "thestationing", false],
  ["several words", "customer contract review", true],
  ["Chinese", "这个问题", true],
  ["two characters, Chinese", "预算", true],
  ["two letters, absent", "жц", false],
];

/** One request to time. */
interface Probe {
  name: string;
  targetMs: number;
  path: (round: number) => string;
  /** Whether its list must have something in it, or nothing. */
  isFound?: boolean;
  /** Not timed. */
  prepare?: () => Promise<unknown>;
}

type Get = <Answer>(path: string) => Promise<Answer>;

export const archive: Scenario = {
  about: "the sidebar, a chat's newest page and search, among 10,000 chats and 1,000,000 messages",

  async run({ scale, repeat }) {
    const seed = await copyOfArchive(scale);
    const megabytes = Math.round(statSync(join(seed.dataDir, "skein.db")).size / 1e6);
    console.log(
      `${pluralize(seed.chats, "chat")}, ${pluralize(seed.messages, "message")}, ${megabytes} MB`,
    );
    const model = await startModel(endlessReply);
    const server = await startServer({ dataDir: seed.dataDir, env: model.env });
    try {
      const live = await watchLiveStream(server);
      // The first wait is for the model's call to begin.
      await live.longestGapDuring(() => sleep(1_000));
      const atRest = await live.longestGapDuring(() => sleep(2_000));
      console.log(`With no requests, the live stream's longest gap is ${atRest.toFixed(0)} ms.`);
      const results: Result[] = [];
      for (const member of ["most", "few"] as const) {
        const get = await signIn(server, seed, member);
        for (const probe of await probesFor(member, get, seed)) {
          const name = `Sees ${member}: ${probe.name}`;
          results.push({ ...(await measure(probe, get, live, repeat)), name });
        }
      }
      await live.close();
      return results;
    } finally {
      await server.kill();
      await model.close();
    }
  },
};

async function signIn(server: TestServer, { logins }: Seed, member: Member): Promise<Get> {
  const { email, password } = logins[member];
  const cookie = cookieFrom(
    await server.request("/api/auth/sign-in", { body: { email, password } }),
  );
  return async <Answer>(path: string) => {
    const response = await server.request(`/api${path}`, { headers: { cookie } });
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return (await response.json()) as Answer;
  };
}

async function probesFor(member: Member, get: Get, seed: Seed): Promise<Probe[]> {
  const { sessions } = await get<ChatPage>("/sessions?limit=1000");
  const newestPage = (id: string): string => `/sessions/${id}/messages?view=all`;
  const page = (name: string, path: Probe["path"], prepare?: Probe["prepare"]): Probe => {
    return { name, path, prepare, targetMs: PAGE_MS };
  };
  const probes = [
    { ...page("sidebar", () => "/sessions?shelf=recent&limit=50"), isFound: true },
    page("newest page, cold", (round) =>
      newestPage(sessions.at(-1 - (round % sessions.length))!.id),
    ),
  ];
  if (member === "most") {
    const evict = async (): Promise<void> => {
      for (const { id } of sessions.slice(0, EVICTING_CHATS)) await get(`/sessions/${id}`);
    };
    probes.push(
      page("newest page, longest chat", () => newestPage(seed.longChatId)),
      page(
        `newest page, cold, ${WIDE_CHAT_CHILDREN} children`,
        () => newestPage(seed.wideChatId),
        evict,
      ),
    );
  }
  for (const [route, listed] of [
    ["search", "hits"],
    ["sessions", "chats"],
  ]) {
    for (const [kind, q, isFound] of QUERIES) {
      probes.push({
        name: `${listed}, ${kind}`,
        targetMs: SEARCH_MS,
        path: () => `/${route}?${new URLSearchParams({ q })}`,
        // By chance, a few chats may not have it.
        isFound: isFound && member === "few" ? undefined : isFound,
      });
    }
  }
  return probes;
}

/** The first round loads the route's code, and is not counted. */
async function measure(probe: Probe, get: Get, live: LiveStream, repeat: number): Promise<Result> {
  const { name, targetMs, path, isFound, prepare } = probe;
  const [list] = Object.values(await get<Record<string, unknown[]>>(path(0)));
  if (isFound === (list!.length === 0)) throw new Error(`${name} found ${list!.length}.`);
  const samples: number[] = [];
  const longestMs = await live.longestGapDuring(async () => {
    for (let round = 1; round <= repeat; round++) {
      await prepare?.();
      const start = performance.now();
      await get(path(round));
      samples.push(performance.now() - start);
    }
  });
  return { name, samples, targetMs, gap: { longestMs, targetMs: GAP_MS } };
}

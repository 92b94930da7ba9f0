import { setTimeout as sleep } from "node:timers/promises";
import type { Reply, ReplyPart, Script, ScriptedRequest } from "@/e2e/support/model";
import { script } from "@/e2e/support/scripted-agent";
import type { Random } from "@/test/simulation/random";

type Call = [name: string, args: unknown];

const CHUNK_MS = 100;
const WORDS = "The figures agree with the earlier report , apart from two small items .".split(" ");

/** What a message or a task can ask for, by the word that ends it. */
const CALLS = {
  delegate: () => [delegate("finish"), delegate("write"), delegate("finish", "fork")],
  nest: () => [delegate("delegate"), delegate("finish")],
  external: () => [["delegate", { task: script(["say", "Done."]), provider: "scripted" }]],
  workflow: () => [
    ["workflow", { script: 'return parallel([1, 2].map(() => () => agent("Please finish")));' }],
  ],
  write: () => [["write_file", { path: "notes.md", content: WORDS.join(" ") }]],
  shell: () => [["shell", { command: "seq 100 | sort -r | head -3" }]],
  finish: () => [],
} satisfies Record<string, () => Call[]>;

export type Wish = keyof typeof CALLS;

function delegate(wish: string, provider = "spawn"): Call {
  return ["delegate", { task: `Please ${wish}`, provider }];
}

/** What the model has been sent, which is a witness that does not depend on Skein's own rows. */
export interface ModelRecord {
  calls: number;
  failures: number;
  /** By child, the most notices of it that one request held. */
  noticesRead: Map<string, number>;
}

/** Does what each message asks for, and fails one call in ten. */
export function unreliableModel(random: Random, record: ModelRecord): Script {
  async function* speak(ending: ReplyPart): AsyncIterable<ReplyPart> {
    for (const word of WORDS.slice(0, random.int(4, WORDS.length))) {
      yield await sleep(CHUNK_MS, `${word} `);
    }
    yield ending;
  }

  return (request) => {
    record.calls++;
    noteNotices(request, record.noticesRead);
    if (!random.chance(0.1)) return speak({ calls: callsFor(request) });
    record.failures++;
    return random.weighted<Reply>([
      [4, { status: 500, body: "The model has fallen over." }],
      [2, { status: 429, headers: { "retry-after": "1" } }],
      [3, speak({ cut: true })],
      // Not tried again: a chat's turn stops, and a child fails.
      [1, { status: 400, body: "Not today." }],
    ]);
  };
}

function callsFor({ last, lastUser, userTexts, notices }: ScriptedRequest): Call[] {
  const wish = last.role === "user" ? /Please (\w+)/.exec(lastUser)?.[1] : undefined;
  const calls = wish ? CALLS[wish as Wish]() : [];
  // People number their messages, and tasks have no number.
  const isChild = userTexts.some((text) => !notices.includes(text) && isTask(text));
  return calls.length === 0 && isChild ? [["final_output", { summary: "All done." }]] : calls;
}

const isTask = (text: string): boolean => text.includes("Please") && !text.includes("Message #");

export function noteNotices({ raw }: ScriptedRequest, most: Map<string, number>): void {
  const counts = new Map<string, number>();
  for (const [, id] of raw.matchAll(/\\nChild: (\S+) /g)) {
    counts.set(id!, (counts.get(id!) ?? 0) + 1);
  }
  for (const [id, count] of counts) most.set(id, Math.max(count, most.get(id) ?? 0));
}

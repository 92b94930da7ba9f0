import { PassThrough } from "node:stream";
import { expect, vi } from "vitest";
import {
  startModel,
  type Reply,
  type ReplyPart,
  type Script,
  type ScriptedRequest,
} from "@/e2e/support/model";
import { PROBE_SYSTEM } from "@/lib/models/probe";
import { PATIENCE } from "./waiting";

export type Request = ScriptedRequest & { agent: string };

/**
 * What each agent answers by itself, by name: `chat`, a child's label, or `*` for any other.
 * An agent with no script, or whose script returns nothing, waits for the test to answer.
 * A test of whether the model is down goes to `probe`, and by default succeeds.
 */
export type Scripts = Record<string, Reply | ((request: Request) => Reply | undefined)>;

/** A model call that stays in flight until the test ends it. */
interface HeldCall extends Request {
  stream(part: ReplyPart): void;
  reply(reply: Reply): void;
}

/** A child's task names it, which is how its requests are told apart. */
export const brief = (label: string) => ({ label, task: `Task ${label}.` });
const agentOf = ({ system, userTexts }: ScriptedRequest) =>
  system === PROBE_SYSTEM
    ? "probe"
    : ([...userTexts.join("\n").matchAll(/^Task (\w+)\./gm)].at(-1)?.[1] ?? "chat");

type Call = [name: string, args: unknown];
export const calls = (...made: Call[]) => ({ calls: made });
export const call = (name: string, args: unknown = {}) => calls([name, args]);
export const done = (summary: string) => call("final_output", { summary });
export const delegate = (label: string, options = {}) =>
  call("delegate", { ...brief(label), ...options });
export const delegateAll = (labels: string[]) =>
  calls(...labels.map((label): Call => ["delegate", brief(label)]));
export const labels = (count: number, prefix = "C") =>
  Array.from({ length: count }, (_, at) => `${prefix}${at}`);
/** Matches the text of a hidden row of facts. */
export const FACTS = expect.stringContaining("<skein_context>");
export const BROKEN = { status: 400, body: { error: { message: "The model is broken" } } };

/** A script that gives these replies in turn, and then repeats the last. */
export function inTurn(...replies: (Reply | undefined)[]) {
  return () => (replies.length > 1 ? replies.shift() : replies[0]);
}

export async function startAgents(scripts: Scripts, titles?: Script) {
  const seen: Request[] = [];
  let held: HeldCall[] = [];
  let engines = 0;

  const server = await startModel((scripted) => {
    // A call that a dead engine had just sent must not be taken for one of its successor's.
    if (scripted.headers.authorization !== `Bearer engine-${engines}`) return BROKEN;
    const request = { ...scripted, agent: agentOf(scripted) };
    seen.push(request);
    const script = scripts[request.agent] ?? (request.agent === "probe" ? "Hello." : scripts["*"]);
    return (typeof script === "function" ? script(request) : script) ?? hold(request);
  }, titles);

  function hold(request: Request) {
    return new Promise<Reply>((resolve) => {
      let parts: PassThrough | undefined;
      held.push({
        ...request,
        stream(part) {
          resolve((parts ??= new PassThrough({ objectMode: true })));
          parts.write(part);
        },
        reply: (reply) => (parts ? void parts.end(reply) : resolve(reply)),
      });
    });
  }

  /** Waits for the agent's next call that no script has answered. */
  function next(agent: string) {
    return vi.waitFor(() => {
      const at = held.findIndex((one) => one.agent === agent);
      if (at < 0) throw new Error(`${agent} has made no further model call`);
      return held.splice(at, 1)[0]!;
    }, PATIENCE);
  }

  return {
    server,
    /** Settings for a new engine. The calls of the one before are forgotten. */
    connect() {
      held = [];
      return { ...server.env, OPENAI_API_KEY: `engine-${++engines}` };
    },
    next,
    /** Answers the agent's next call, and returns what it had asked. */
    async answer(agent: string, reply: Reply): Promise<Request> {
      const asked = await next(agent);
      asked.reply(reply);
      return asked;
    },
    requests: (agent?: string) => seen.filter((one) => (agent ?? one.agent) === one.agent),
  };
}

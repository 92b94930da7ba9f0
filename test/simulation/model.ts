import { charsInRows } from "@/lib/agent/context/shortening";
import type { Tool } from "@/lib/agent/tool-calls/tool";
import type { MessageRow } from "@/lib/db/schema/trees";
import { toolCallsOf, textOf } from "@/lib/domain/message";
import { renderParts } from "@/lib/domain/stored-parts";
import { ModelError } from "@/lib/models/model";
import type { ModelReply, ModelRequest, Models } from "@/lib/models/model";
import { PROBE_SYSTEM } from "@/lib/models/probe";
import { sleep } from "@/lib/util/clock";
import { randomRowsRun } from "./rows";
import { randomWorkflow } from "./workflows";
import type { Process, World } from "./world";

export const TOKEN_USD = 0.001;

const WAKES = [undefined, undefined, undefined, "all", "each"];

type Call = ModelReply["calls"][number];
const call = (name: string, args: unknown): Call => ({ name, arguments: JSON.stringify(args) });
const wrapped = ({ name, arguments: args }: Call) =>
  call("more_tools", { action: "call", name, arguments: args });

/** A model that does anything at all while there are faults, and finishes once they stop. */
export function randomModel(world: World, process: Process): Models {
  const { random, witness, outages } = world;

  function reply(request: ModelRequest, sessionId: string, number: number) {
    const isChild = world.parentOf.has(sessionId);
    const wantsScore = "score" in (request.profile.tools.at(-1)!.parameters.properties as object);
    const words = `#${number}${".".repeat(random.pick(world.plan.resultChars))}`;
    const finish = call("final_output", wantsScore ? { score: number } : { summary: words });
    // Most trials get going only in the calm, and would otherwise never write a file.
    if (
      (request.messages as MessageRow[]).at(-1)!.notes.task &&
      world.trials.includes(sessionId) &&
      random.chance(0.7)
    )
      return { calls: [call("launch", { pad: null })] };
    if (!world.hasFaults) return { calls: isChild ? [finish] : [] };

    const someone = () => world.relativeOf(sessionId);
    const delegate = () =>
      call("delegate", { ...world.randomDelegation(), wake: random.pick(WAKES) });
    const someCall: () => () => Call = random.weighted.bind(null, [
      [isChild ? 4 : 8, delegate],
      [2, () => call("workflow", randomWorkflow(world))],
      [2, () => call("map_rows", randomRowsRun(world))],
      [3, () => call("send_message", { to: someone(), text: world.newText() })],
      [1, () => call("send_message", { to: "parent", text: world.newText() })],
      [1, () => call("cancel_agent", { id: someone() })],
      [1, () => call(random.pick(["list_agents", "no_such_tool"]), {})],
      [2, () => wrapped(someCall()())],
      [1, () => call("more_tools", { action: "describe", name: "delegate" })],
      [1, () => call("agent_result", { id: someone() })],
      [4, () => call("launch", { pad: random.pick([null, null, "north", "south"]) })],
      [1, () => call("ask_user", { question: random.pick(["Which?", "When?"]) })],
      [1, () => ({ name: random.pick(["delegate", "final_output"]), arguments: '{"task' })],
      [isChild ? 3 : 1, () => finish],
    ]);
    return random.weighted<() => Partial<ModelReply>>([
      [10, () => ({ calls: Array.from({ length: random.int(1, 3) }, () => someCall()()) })],
      [isChild ? 1 : 3, () => ({ calls: Array.from({ length: random.int(5, 7) }, delegate) })],
      [isChild ? 5 : 0, () => ({ calls: [finish] })],
      [isChild ? 2 : 0, () => ({ calls: [call("final_output", { score: "high" })] })],
      [isChild ? 3 : 8, () => ({})],
      [1, () => ({ text: "" })],
      [1, () => ({ finish: random.pick(["max-tokens", "refusal"] as const) })],
    ])();
  }

  async function summary(signal: AbortSignal): Promise<ModelReply> {
    await sleep(process.clock, random.int(0, 25), signal);
    signal.throwIfAborted();
    outages.failIfDown();
    const text = random.pick(["", "A summary.", "A long summary. ".repeat(500)]);
    const usage = { inputTokens: 0, outputTokens: random.int(0, 300) };
    return { text, reasoning: "", calls: [], finish: "stop", usage };
  }

  return {
    defaultModel: () => "simulated/model",
    check() {},
    childModel: () => undefined,
    choices: (model) => [{ model, price: null }],
    contextTokens: () => undefined,
    revisionOf: (name) => `${name} ${world.modelRevision}`,
    hasWebSearch: () => false,
    costOf: (_, { outputTokens }) => (outputTokens % 10 === 0 ? null : outputTokens * TOKEN_USD),
    fingerprintOf: () => outages.fingerprint,
    onChange: (listener) => void (outages.onMended = () => process.dead || listener()),
    async call(request, listener, signal) {
      if (request.profile.system === PROBE_SYSTEM) {
        outages.failIfDown();
        return summary(signal);
      }
      const rows = request.messages as MessageRow[];
      if (charsInRows(rows) > world.plan.contextChars) {
        throw new ModelError(world.count("overflow"), undefined, { overflow: true });
      }
      if (request.profile.tools.length === 0) return summary(signal);
      const { sessionId } = rows.at(-1)!;
      const number = witness.modelCalled(rows);
      const chunks = [`Reply ${number}`, " goes on", " and ends."];
      await witness.whileAtWork(process, sessionId, async () => {
        for (const chunk of chunks) {
          await sleep(process.clock, random.int(0, 25), signal);
          signal.throwIfAborted();
          outages.failIfDown();
          if (world.hasFaults && random.chance(world.plan.modelFailureRate)) {
            const retry = random.chance(0.6) ? { isRateLimit: random.chance(0.5) } : undefined;
            throw new ModelError(world.count(retry ? "cut stream" : "model error"), retry);
          }
          listener("text", chunk);
        }
      });
      return {
        text: chunks.join(""),
        reasoning: "",
        calls: [],
        finish: "stop",
        // The number of input tokens tells a stored reply which call it came from.
        usage: { inputTokens: number, outputTokens: random.int(0, 300) },
        ...reply(request, sessionId, number),
      };
    },
  };
}

/** A slow tool that must never run twice, and that keeps a resource in its runtime. */
export function launchTool(world: World, process: Process): Tool {
  const { random, witness } = world;
  const pause = (signal: AbortSignal) => sleep(process.clock, random.int(0, 40), signal);

  async function openResource() {
    process.openResources++;
    return {
      async close() {
        await pause(world.forever);
        process.openResources--;
        if (random.chance(0.2)) throw new Error(world.count("failed cleanup"));
      },
    };
  }

  return {
    name: "launch",
    description: "Does something that cannot be undone.",
    parameters: () => ({ type: "object" }),
    repeatable: false,
    workspace: "none",
    needs(args) {
      const { pad } = args as { pad: string | null };
      const scopes = { chat: { key: pad!, label: pad! }, alike: { key: "pads", label: "all" } };
      return {
        changesThings: true,
        ask: pad ? { kind: "approval", title: pad, scopes } : undefined,
      };
    },
    async run(args, { agent, callId, signal, runtime, answer }) {
      const needsApproval = (args as { pad: string | null }).pad && !world.wasAutomatic;
      if (needsApproval && !answer?.allow) world.violation(`${callId} ran with no approval`);
      witness.unsafeToolRan(callId);
      await world.trials.addLine(process, agent, callId);
      await runtime.use("pad", openResource);
      await witness.whileAtWork(process, agent.id, () => pause(signal));
      signal.throwIfAborted();
      return "Launched. ".repeat(random.pick([1, 1, 100, 1_000]));
    },
  };
}

/** Why an endpoint would refuse this history, if it would. */
export function flawIn(rows: readonly MessageRow[]) {
  const open = new Set<string>();
  for (const [at, { role, parts, seq }] of rows.entries()) {
    if (role !== "tool" && open.size > 0) return `row ${seq} follows an unanswered call`;
    if (role === "assistant" && rows[at - 1]?.role === role) return `row ${seq} is a second reply`;
    if (!textOf(renderParts(parts)) && toolCallsOf(parts).length === 0)
      return `row ${seq} is empty`;
    for (const part of parts) {
      if (part.type === "tool-call") open.add(part.id);
      if (part.type === "tool-result" && !open.delete(part.callId))
        return `row ${seq} answers nothing`;
    }
  }
  if (open.size > 0) return "it ends in an unanswered call";
  return rows.at(-1)!.role === "assistant" ? "it ends in a reply" : undefined;
}

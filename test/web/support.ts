import { writeFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { ROOT, tempFolder } from "@/e2e/support/process";
import { Audit } from "@/lib/access/audit";
import type { ApprovalMode, AnswerReach } from "@/lib/domain/asks";
import type { ToolResultPart } from "@/lib/domain/message";
import { OPERATOR } from "@/lib/domain/principal";
import { openWebTools, type WebTools } from "@/lib/host/tools";
import { log } from "@/lib/platform/common/console-log";
import { nodeClock } from "@/lib/platform/node/clock";
import { parseSettings } from "@/lib/platform/node/settings";
import { openWebAccess } from "@/lib/platform/node/web/open";
import type { SystemNetwork } from "@/lib/platform/node/web/send";
import type { Clock } from "@/lib/util/clock";
import { call, eventually, startSkein } from "../engine/harness";
import { site } from "../site";
import { workspacesIn } from "../workspace/open";

export const PUBLIC = "93.184.216.34";

/**
 * A network in which names resolve by table, and every connection, whatever its address, goes to
 * one server of the test's own on loopback. So nothing leaves the machine even if the guard fails.
 */
export async function fakeNetwork(listener: RequestListener, names: Record<string, string[]> = {}) {
  const { port } = await site(listener);
  const lookups: string[] = [];
  const dialled: { hostname: string; servername?: string }[] = [];
  const network: SystemNetwork = {
    async resolve(host) {
      lookups.push(host);
      return names[host] ?? [PUBLIC];
    },
    connect({ hostname, servername }, callback) {
      dialled.push({ hostname, servername });
      const socket = connect(port, "127.0.0.1", () => callback(null, socket));
    },
    proxyFor: () => "",
  };
  return { network, port, lookups, dialled };
}

/** The real clock, whose deadlines a test can also make pass. */
export function controlledClock() {
  const pending = new Map<() => void, number>();
  const clock: Clock = {
    ...nodeClock,
    after(ms, callback) {
      const fire = () => (cancel(), callback());
      const stop = nodeClock.after(ms, fire);
      const cancel = () => (stop(), void pending.delete(fire));
      pending.set(fire, ms);
      return cancel;
    },
  };
  async function pass(ms: number) {
    await eventually(() => [...pending.values()]).toContain(ms);
    [...pending].find(([, due]) => due === ms)![0]();
  }
  return { clock, pass };
}

interface Options {
  env?: Record<string, string>;
  mcpServers?: object;
  network?: SystemNetwork;
  mode?: ApprovalMode;
  scripts?: Parameters<typeof startSkein>[0];
  harness?: Parameters<typeof startSkein>[1];
}

/** The engine with the tools that reach outside, as the server opens them. */
export async function startWeb({ env, mcpServers, network, mode, scripts, harness }: Options = {}) {
  const data = tempFolder();
  writeFileSync(join(data, "skein.json"), JSON.stringify({ mcpServers }));
  const settings = parseSettings({ SKEIN_DATA: data, ...env });
  const { clock, pass } = controlledClock();
  const sealing = { secret: "a secret for tests" };
  let web: WebTools;
  const skein = await startSkein(scripts, {
    ...harness,
    async deps(store) {
      await web?.mcp.close();
      const files = workspacesIn(settings, store);
      const access = openWebAccess(settings, ROOT, clock, network);
      web = await openWebTools(
        { web: access, store, clock, log, ...sealing },
        new Audit(store.database, clock),
        files,
      );
      const more = await harness?.deps?.(store);
      const tools = [...(more?.tools ?? []), web.fetch];
      return { toolSources: [web.search, web.mcp], ...more, tools };
    },
  });
  onTestFinished(() => web.mcp.close());
  const { chat, model } = skein;
  const setMode = (to: ApprovalMode) =>
    skein.engine().approvals.change(OPERATOR, chat.id, { mode: to });
  if (mode) await setMode(mode);

  async function lastResult(session = chat) {
    const { parts } = (await session.messages()).findLast(({ role }) => role === "tool")!;
    return parts[0] as ToolResultPart;
  }

  /** The turn stays open between calls, so that the chat keeps its runtime. */
  let held: Awaited<ReturnType<typeof model.next>> | undefined;
  async function begin(name: string, args: object = {}) {
    if (!held) await chat.send("Go on.");
    (held ?? (await model.next("chat"))).reply(call(name, args));
    held = undefined;
  }
  async function finish() {
    held = await model.next("chat");
    return { ...(await lastResult()), offered: held.tools };
  }

  return {
    ...skein,
    web: () => web,
    sealing,
    pass,
    setMode,
    lastResult,
    begin,
    finish,
    run: (name: string, args?: object) => begin(name, args).then(finish),
    rest: async () => {
      held?.reply("Done.");
      held = undefined;
      await chat.rests();
    },
    /** What the model is sent in a turn of its own. */
    request: async () => {
      await chat.send("Hello.");
      const request = await model.answer("chat", "Hello.");
      await chat.rests();
      return request;
    },
    answer: async (reach: AnswerReach, allow = true) => {
      await chat.reaches({ openAsks: 1 });
      const [ask] = (await chat.state()).asks;
      await skein.engine().approvals.answer(OPERATOR, chat.id, ask!.id, { allow, reach });
      return ask!;
    },
  };
}

export const failed = (cause: RegExp) => ({ isError: true, text: expect.stringMatching(cause) });

import { ROOT } from "@/e2e/support/process";
import type { EngineDeps } from "@/lib/host/engine";
import { workerSandbox } from "@/lib/platform/node/workflow-sandbox";
import {
  call,
  done,
  startSkein,
  type Request,
  type Scripts,
  type TestSession,
} from "../engine/harness";

export const sandbox = workerSandbox(ROOT);

/** In a script, `ask("A")` starts the child that the harness knows as A. */
const ASK = 'const ask = (label, more) => agent("Task " + label + ".", { label, ...more }); ';

const workflow = (script: string, args?: object) =>
  call("workflow", { script: ASK + script, args });

/** An agent that runs one workflow, and then finishes with its answer. */
export const runs =
  (script: string, args?: object) =>
  ({ agent, called, last }: Request) => {
    if (called.length === 0) return workflow(script, args);
    return agent === "chat" ? "Done." : done(String(last.content));
  };

export const echoes = ({ agent }: Request) => done(agent);

export function startWithWorkflows(
  scripts: Scripts,
  options: Parameters<typeof startSkein>[1] = {},
  deps: Partial<EngineDeps> = {},
) {
  return startSkein(scripts, { ...options, deps: () => ({ sandbox, ...deps }) });
}

export const cardOf = async (session: TestSession) => (await session.snapshot()).workflows.at(-1);

/** Waits for the session to rest, and reads what its workflow answered. */
export async function answerIn(session: TestSession) {
  await session.rests();
  const parts = (await session.messages()).flatMap((message) => message.parts);
  return parts
    .filter((part) => part.type === "tool-result")
    .findLast(({ name }) => name === "workflow")!;
}

import { once } from "node:events";
import { gate } from "@/e2e/support/model";
import { needsNothing, type Tool } from "@/lib/agent/tool-calls/tool";

export function tool(name: string, run: Tool["run"], repeatable = true): Tool {
  return {
    name,
    description: name,
    parameters: () => ({ type: "object" }),
    repeatable,
    workspace: "none",
    needs: needsNothing,
    run,
  };
}

/** A tool whose calls wait until the test opens it, or the engine interrupts them. */
export function slowTool(name: string, repeatable = true) {
  const held = gate();
  const slow = { ...held, runs: 0, tool: tool(name, run, repeatable) };
  async function run(...[, { signal }]: Parameters<Tool["run"]>) {
    slow.runs++;
    await Promise.race([held.pass(), once(signal, "abort")]);
    signal.throwIfAborted();
    return `${name} is done`;
  }
  return slow;
}

/** The tool `connect`, which opens a resource in its session's runtime. */
export function connector(onClose: () => Promise<unknown> = async () => {}) {
  const counts = { opened: 0, closed: 0 };
  async function open() {
    counts.opened++;
    return { close: () => onClose().then(() => void (counts.closed += 1)) };
  }
  const run: Tool["run"] = (_, { runtime }) => runtime.use("link", open).then(() => "Connected.");
  return { counts, tool: tool("connect", run) };
}

import type { Agent, Tree } from "@/lib/store/tree";
import type { Clock } from "@/lib/util/clock";
import { FairSemaphore } from "@/lib/util/fair-semaphore";
import type { Workspaces } from "../workspace/workspaces";
import type { ShellCommand, ShellResult, Shell } from "./shell";

const MAX_COMMANDS = 8;
const MAX_COMMANDS_PER_CHAT = 4;

export interface ShellRequest extends Omit<ShellCommand, "readOnly"> {
  /** Counted from its start, not while it waits its turn. */
  timeoutSeconds: number;
}

/** Runs every command in a workspace, applying concurrency limits, timeouts and read-only mode. */
export class ShellRunner {
  private readonly semaphore = new FairSemaphore<Tree>(MAX_COMMANDS, MAX_COMMANDS_PER_CHAT);

  constructor(
    readonly shell: Shell,
    private readonly workspaces: Workspaces,
    private readonly clock: Clock,
  ) {}

  /** Rejects if the signal aborts, once the command has ended. */
  run(agent: Agent, { script, cwd, signal, timeoutSeconds }: ShellRequest): Promise<ShellResult> {
    const { tree } = agent;
    return this.semaphore.run(tree, signal, async () => {
      const deadline = new AbortController();
      const cancel = this.clock.after(timeoutSeconds * 1000, () => {
        deadline.abort(`it ran past its ${timeoutSeconds} s`);
      });
      const command = {
        script,
        cwd,
        readOnly: tree.root.session.approvals === "read-only",
        signal: AbortSignal.any([signal, deadline.signal]),
      };
      const result = await this.shell.run(this.workspaces.usedBy(agent), command).finally(cancel);
      signal.throwIfAborted();
      return result;
    });
  }
}

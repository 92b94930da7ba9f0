import type { InterruptedAttempt } from "@/lib/domain/session";
import type { Transaction } from "@/lib/store/transaction";
import type { ChildAgent } from "@/lib/store/tree";

/** What a subagent operation can ask of the manager. */
export interface ChildControl {
  /** Starts the child if it has work and is not running already. */
  run(child: ChildAgent): void;
  /** Drops its step in flight. Its runtime is kept. */
  suspend(child: ChildAgent): void;
}

/** All that differs between the execution modes. Driver, step and settlement are shared. */
export interface SubagentOperation {
  /**
   * Called whenever an unfinished child's rows or its chat's pause change, even in the middle of
   * the parent's own step: a child must not wait for its parent's model call or tools.
   */
  supervise(child: ChildAgent, manager: ChildControl): void;
  /** The server died or shut down while the child was running. */
  interrupted?(tx: Transaction, child: ChildAgent, attempt: InterruptedAttempt): void;
}

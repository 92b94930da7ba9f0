import { INTERRUPTED } from "@/lib/agent/model/call-observer";
import { statusAfter } from "@/lib/domain/session";
import type { Log } from "@/lib/util/log";
import type { Observer } from "./observer";

/** Logs every turn and every failure. Children that end well would bury those lines. */
export function logObserver(log: Log): Observer {
  return {
    onModelAttempt({ id, tree }, { profile, outcome }) {
      if ("reply" in outcome || outcome.failure === INTERRUPTED) return;
      const { model } = profile;
      log("model.failed", { sessionId: id, chatId: tree.root.id, model, error: outcome.failure });
    },
    onEnd({ agent, activationId, startedAt }, { stopReason, at }) {
      const fields = { sessionId: agent.id, chatId: agent.tree.root.id, stopReason };
      const hasFailed = statusAfter(stopReason) === "failed";
      const ms = at - startedAt;
      if (!activationId) log(hasFailed ? "turn.failed" : "turn.ended", { ...fields, ms });
      else if (hasFailed) log("child.failed", { ...fields, activationId, ms });
    },
  };
}

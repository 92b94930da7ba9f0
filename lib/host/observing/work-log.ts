import { INTERRUPTED } from "@/lib/agent/call-observer";
import type { Log } from "@/lib/domain/log";
import { statusAfter } from "@/lib/domain/session";
import type { Observer } from "./observer";

/** Logs every turn and every failure. Children that end well would bury those lines. */
export function workLog(log: Log): Observer {
  return {
    attempted({ id, tree }, { profile, outcome }) {
      if ("reply" in outcome || outcome.failure === INTERRUPTED) return;
      const { model } = profile;
      log("model.failed", { sessionId: id, chatId: tree.root.id, model, error: outcome.failure });
    },
    ended({ agent, activationId, startedAt }, { stopReason, at }) {
      const fields = { sessionId: agent.id, chatId: agent.tree.root.id, stopReason };
      const hasFailed = statusAfter(stopReason) === "failed";
      const ms = at - startedAt;
      if (!activationId) log(hasFailed ? "turn.failed" : "turn.ended", { ...fields, ms });
      else if (hasFailed) log("child.failed", { ...fields, activationId, ms });
    },
  };
}

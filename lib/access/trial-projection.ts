// Only for those who have access to the chat. No link reaches a trial.
import type { Card, Session } from "@/lib/domain/session";
import { statusOf } from "@/lib/store/status";
import type { Agent } from "@/lib/store/tree";
import { keptTrialsOf } from "@/lib/store/trials";

export function trialOf({ trial }: Agent): Session["trial"] {
  return trial && { id: trial.id, of: trial.session.trial.of, state: trial.session.trial.state };
}

export function trialSummariesOf(child: Agent): Card["trials"] {
  const summaries = keptTrialsOf(child).map((trial) => ({
    id: trial.id,
    status: statusOf(trial),
    state: trial.session.trial.state,
    steps: trial.session.treeUsage.calls,
  }));
  return summaries.length > 0 ? summaries : undefined;
}

import type { JsonObject } from "@/lib/util/json";
import type { ModelRequest } from "../model";
import { ONLY_A_SCRIPT, SCRIPTED_FAILURE, type TourTask } from "./script";
import { hasCalled, inputSinceLastReply, startsWithText, type TourStep } from "./step";

const OPENING_SHARE = 0.4;

/** A child speaks and calls a tool, then speaks again and ends. */
export function nextChildStep(task: TourTask, request: ModelRequest): TourStep {
  const afterTask = request.messages.slice(1);
  const aside = inputSinceLastReply(afterTask).some(startsWithText) ? `${ONLY_A_SCRIPT}\n\n` : "";
  const ending: TourStep["calls"] = [["final_output", resultOf(task, request)]];

  if (hasCalled(afterTask, "final_output")) {
    return { text: `${aside}My result stands, and I will hand it in again.`, calls: ending };
  }
  if (!hasCalled(afterTask, "list_agents")) {
    const durationMs = task.durationMs * OPENING_SHARE;
    return { text: aside + task.opening, durationMs, calls: [["list_agents", {}]] };
  }
  const durationMs = task.durationMs * (1 - OPENING_SHARE);
  // A retry and a continuation each add a message.
  if (task.failing && !afterTask.some(({ role }) => role === "user")) {
    return { text: task.failing, durationMs, failure: SCRIPTED_FAILURE };
  }
  return { text: aside + task.closing, durationMs, calls: ending };
}

/** A child that is continued has the default schema in place of the tour's. */
function resultOf({ result }: TourTask, { profile }: ModelRequest): JsonObject {
  const required = profile.tools.find(({ name }) => name === "final_output")?.parameters.required;
  const wantsSummary = Array.isArray(required) && required.includes("summary");
  return wantsSummary ? { summary: result.finding } : result;
}

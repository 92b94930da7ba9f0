import { validateResult } from "@/lib/agent/result/schema";
import type { ActivationReport } from "@/lib/store/report";
import { parseJson, type Json, type JsonObject } from "@/lib/util/json";
import type { ExternalEnding } from "./agent";

/** It is never offered `final_output`, so the schema is asked for in words. */
export function externalPrompt(task: string, schema: JsonObject | null): string {
  if (!schema) return task;
  const form = "one JSON object, with nothing before or after it, that fits this JSON Schema";
  return `${task}\n\nWhen you have finished, your last message must be ${form}:\n${JSON.stringify(schema)}`;
}

export interface ExternalResult extends Pick<ExternalEnding, "stopReason" | "error"> {
  report: ActivationReport;
}

/** Its last message becomes its result, or else stays its text. */
export function parseExternalResult(
  ending: ExternalEnding,
  schema: JsonObject | null,
): ExternalResult {
  const { stopReason, text } = ending;
  const failure = (error?: string): ExternalResult => ({
    stopReason: stopReason === "completed" ? "error" : stopReason,
    error,
    report: { result: null, text },
  });
  if (stopReason !== "completed") return failure(ending.error);
  if (!text.trim()) return failure("It ended without an answer.");
  const result = schema ? jsonIn(text) : { summary: text };
  if (result === undefined) return failure("Its answer is not the JSON that its schema asks for.");
  const faults = validateResult(result, schema).join(" ");
  if (faults) return failure(`Its answer breaks its schema. ${faults}`);
  return { stopReason, report: { result, text: "" } };
}

/** Models put a fence or a sentence around it, whatever they are told. */
function jsonIn(text: string): Json | undefined {
  const lastFenced = text.split("```").at(-2) ?? "";
  return [text, lastFenced]
    .map((part) => parseJson(part.slice(part.indexOf("{"), part.lastIndexOf("}") + 1)))
    .find((json) => json !== undefined);
}

import { MAX_JSON_DEPTH } from "@/lib/domain/limits";
import { isJsonObject, nestsDeeperThan, parseJson, type Json } from "@/lib/util/json";
import type { ModelMessage } from "./model";

// What the readers of every protocol have in common.

/** Keeps a reply's row within what the edge can store. */
const MAX_REPLAY_CHARS = 500_000;

export const toTokenCount = (value: unknown): number =>
  typeof value === "number" && Number.isSafeInteger(value) && value > 0 ? value : 0;

export function hasCompleteArguments(call: { arguments: string }): boolean {
  return call.arguments.trimEnd().endsWith("}") && parseJson(call.arguments) !== undefined;
}

/** Tags replay data with the model that produced it. Data too large or deep to store is dropped. */
export function packReplay(model: string, data: object): Json | undefined {
  if (nestsDeeperThan(data, MAX_JSON_DEPTH)) return undefined;
  const json = JSON.stringify({ ...data, model });
  return json.length > MAX_REPLAY_CHARS ? undefined : parseJson(json);
}

/** Returns replay data only for the model that produced it, since any other would reject it. */
export function unpackReplay<Data>({ step }: ModelMessage, model: string): Partial<Data> {
  const replay = step?.replay;
  return isJsonObject(replay) && replay.model === model ? (replay as Partial<Data>) : {};
}

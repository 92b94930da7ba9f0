import type { ConnectionTest } from "@/lib/domain/models";
import { Problem } from "@/lib/util/problem";
import { redactKey } from "@/lib/util/redact-key";
import type { ModelEndpoint } from "./endpoint";
import type { ModelNetwork } from "./exchange";
import { endpointFailure } from "./failures";
import { ModelError, type ModelRequest } from "./model";
import { ModelClient } from "./model-client";

export const PROBE_DEADLINE_MS = 30_000;
export const PROBE_SYSTEM = "This is a connection test. Call no tool.";
const MAX_SHOWN_CHARS = 300;

/** A tool is on offer, since agents need tools and some models refuse any request with one. */
export function probeRequest(model: string): ModelRequest {
  const tool = {
    name: "get_time",
    description: "Tells the time.",
    parameters: { type: "object", properties: {} },
  };
  return {
    profile: { model, system: PROBE_SYSTEM, tools: [tool] },
    messages: [{ role: "user", parts: [{ type: "text", text: "Say hello in a few words." }] }],
  };
}

/** Makes one small call, and throws a Problem that says what to fix if it fails. */
export async function probeEndpoint(
  network: ModelNetwork,
  endpoint: ModelEndpoint,
  model: string,
): Promise<ConnectionTest> {
  const deadline = new AbortController();
  const late = `did not answer within ${PROBE_DEADLINE_MS / 1000} seconds. If it is loading the model, test again.`;
  const cancelDeadline = network.clock.after(PROBE_DEADLINE_MS, () =>
    deadline.abort(endpointFailure(endpoint, late)),
  );
  try {
    const request = probeRequest(model);
    const reply = await new ModelClient(network).call(endpoint, request, () => {}, deadline.signal);
    const text = redactKey(reply.text.trim().slice(0, 2 * MAX_SHOWN_CHARS), endpoint.apiKey);
    return { reply: text.slice(0, MAX_SHOWN_CHARS) || "(The model answered without text.)" };
  } catch (error) {
    // Not 502, whose body a proxy in front of Skein may replace with its own page.
    throw error instanceof ModelError ? new Problem(422, error.message) : error;
  } finally {
    cancelDeadline();
  }
}

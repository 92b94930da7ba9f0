import { onTestFinished } from "vitest";
import { startModel, type Script } from "@/e2e/support/model";
import type { Part } from "@/lib/domain/message";
import type { Protocol } from "@/lib/domain/models";
import { ModelError } from "@/lib/models/model";
import type { ModelMessage, ModelReply, ModelRequest, RequestProfile } from "@/lib/models/model";
import { ModelClient } from "@/lib/models/model-client";
import type { ModelTransport } from "@/lib/models/transport";
import { nodeClock } from "@/lib/platform/node/clock";
import { createTransport } from "@/lib/platform/node/transport";
import type { Clock } from "@/lib/util/clock";

export const KEY = "sk-test-0123456789abcdefghij";
export const transport = createTransport();

export const PROFILE = {
  model: "test/vendor/model",
  system: "Be brief.",
  tools: [{ name: "look", description: "Looks.", parameters: { type: "object", properties: {} } }],
};

export const user = (text: string): ModelMessage => ({
  role: "user",
  parts: [{ type: "text", text }],
});

/** A reply and the answers to its calls, as they come back from the database. */
export function exchangeOf(reply: Partial<ModelReply>): ModelMessage[] {
  const calls = (reply.calls ?? []).map((made, index) => ({
    type: "tool-call" as const,
    id: `own${index}`,
    ...made,
  }));
  const parts: Part[] = [
    { type: "reasoning", text: reply.reasoning ?? "" },
    { type: "text", text: reply.text ?? "" },
    ...calls,
  ];
  const answers = calls.map(({ id, name }) => ({
    role: "tool",
    parts: [{ type: "tool-result", callId: id, name, text: "Done.", isError: false }],
  }));
  return JSON.parse(
    JSON.stringify([{ role: "assistant", parts, step: { replay: reply.replay } }, ...answers]),
  );
}

export async function serve(script: Script) {
  const model = await startModel(script);
  onTestFinished(() => model.close());
  return model;
}

export interface CallOptions {
  name?: string;
  protocol?: Protocol;
  client?: ModelClient;
  readImage?: ModelRequest["readImage"];
  messages?: ModelMessage[];
  profile?: RequestProfile;
  /** Null for a prompt that is sent only once. */
  cache?: ModelRequest["cache"] | null;
  apiKey?: string;
  signal?: AbortSignal;
  clock?: Clock;
  transport?: ModelTransport;
  listener?: (kind: string, text: string) => void;
}

export function call(baseUrl: string, options: CallOptions = {}) {
  const { name = "test", protocol = "chat-completions", apiKey = KEY, clock = nodeClock } = options;
  const {
    profile = PROFILE,
    messages = [user("Hello")],
    readImage,
    cache = { scope: "scope" },
  } = options;
  const client =
    options.client ?? new ModelClient({ transport: options.transport ?? transport, clock });
  return client.call(
    { name, protocol, url: new URL(baseUrl), apiKey },
    { profile, messages, readImage, cache: cache ?? undefined },
    options.listener ?? (() => {}),
    options.signal ?? new AbortController().signal,
  );
}

export async function failureOf(attempt: Promise<unknown>) {
  const outcome = await attempt.catch((error: unknown) => error);
  if (outcome instanceof ModelError) return outcome;
  throw new Error(`Expected a ModelError, not ${JSON.stringify(outcome)}`, { cause: outcome });
}

export const DONE = "data: [DONE]\n\n";
export const frame = (value: object) => `data: ${JSON.stringify(value)}\n\n`;
export const delta = (fields: object, finish_reason: string | null = null) =>
  frame({ choices: [{ index: 0, delta: fields, finish_reason }] });

/** Reads a body that an endpoint sends exactly as given. */
export async function read(body: string | object) {
  const model = await serve(() => ({ status: 200, body }));
  return call(model.baseUrl);
}

/** A clock that moves only when told to. */
export function manualClock() {
  let now = 0;
  const timers = new Set<{ at: number; callback: () => void }>();
  return {
    timers,
    now: () => now,
    steadyNow: () => now,
    after(ms: number, callback: () => void) {
      const timer = { at: now + ms, callback };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
    advance(ms: number) {
      now += ms;
      for (const timer of timers) {
        if (timer.at > now) continue;
        timers.delete(timer);
        timer.callback();
      }
    },
  };
}

import type { JsonObject } from "@/lib/domain/json";
import type { Part, Role } from "@/lib/domain/message";

export interface ToolDefinition {
  name: string;
  description: string;
  parameters: JsonObject;
}

/** Everything in a request but the conversation. */
export interface Profile {
  /** `provider/model`. */
  model: string;
  system: string;
  tools: ToolDefinition[];
}

export interface ModelMessage {
  role: Role;
  parts: readonly Part[];
}

/**
 * The profile and each message are immutable, and are the same objects from one step to the next,
 * so a provider can remember how it encoded them.
 */
export interface ModelRequest {
  profile: Profile;
  messages: readonly ModelMessage[];
}

/** For display only: nothing is acted on until the stream has ended well. */
export type StreamListener = (kind: "text" | "reasoning" | "tool-name", text: string) => void;

export interface ModelReply {
  text: string;
  reasoning: string;
  calls: { name: string; arguments: string; providerData?: JsonObject }[];
  finish: "stop" | "max-tokens" | "refusal";
  usage: { inputTokens: number; outputTokens: number };
}

/** A failed call. Its message is fit to show, and holds no secret. */
export class ModelError extends Error {
  constructor(
    message: string,
    /** Present if trying again may help; `afterMs` is the wait that the endpoint asked for. */
    readonly retry?: { afterMs?: number },
  ) {
    super(message);
  }
}

/** Every model that this server can call. */
export interface Models {
  /** Null until a model is connected. */
  defaultModel(): string | null;
  /** Throws a Problem that says what is available if nothing here serves `name`. */
  check(name: string): void;
  /** One attempt. Rejects with a ModelError, or promptly once the signal aborts. */
  call(request: ModelRequest, listener: StreamListener, signal: AbortSignal): Promise<ModelReply>;
}

export const NO_MODEL = "No model is connected. An admin can connect one in Settings.";

import type { Part, Role } from "@/lib/domain/message";
import type { ModelInfo } from "@/lib/domain/models";
import type { Effort } from "@/lib/domain/session";
import type { TokenCounts } from "@/lib/domain/usage";
import type { Json, JsonObject } from "@/lib/util/json";

export interface ToolDefinition {
  name: string;
  description: string;
  parameters: JsonObject;
}

/** Everything in a request but the conversation. */
export interface RequestProfile {
  /** `provider/model`. */
  model: string;
  system: string;
  tools: ToolDefinition[];
  effort?: Effort;
  temperature?: number;
  /** Lets the provider search the web itself, where `Models.hasWebSearch`. */
  webSearch?: boolean;
}

export interface ModelMessage {
  role: Role;
  parts: readonly Part[];
  /** A stored reply keeps its `ModelReply.replay` here. */
  step?: { replay?: Json } | null;
}

/** What a request has in common with others, for the provider's prompt cache. */
export interface CacheUse {
  /** Equal for a conversation's requests, its forks' and a few of its siblings'. Never sent as it is. */
  scope: string;
  /** A child's task, which is one of the request's messages. All before it may be shared. */
  task?: ModelMessage;
}

/**
 * The profile and each message are immutable, and are the same objects from one step to the next,
 * so a provider can remember how it encoded them.
 */
export interface ModelRequest {
  profile: RequestProfile;
  messages: readonly ModelMessage[];
  /** Absent if no later request will begin as this one does. */
  cache?: CacheUse;
  /** The bytes of an image part. Without them, the model is told that it cannot see the image. */
  readImage?: (file: string) => Promise<Uint8Array>;
}

/** For display only: nothing is acted on until the stream has ended well. */
export type ModelStreamListener = (kind: "text" | "reasoning" | "tool-name", text: string) => void;

export interface ModelReply {
  text: string;
  reasoning: string;
  calls: { name: string; arguments: string; providerData?: JsonObject }[];
  finish: "stop" | "max-tokens" | "refusal";
  usage: TokenCounts;
  /** What this model must be sent again with the reply, such as signed reasoning. */
  replay?: Json;
}

/** A failed call. Its message is fit to show, and holds no secret. */
export class ModelError extends Error {
  /** The request was too long for the model, so a shorter one may succeed. */
  readonly overflow: boolean;
  /** Only a person can mend it: the key is wrong, the credit is spent or the connection is gone. */
  readonly needsPerson: boolean;
  /** The HTTP status and error text, if the endpoint rejected the request. */
  readonly refusal?: { status: number; words: string };

  constructor(
    message: string,
    /** Present if trying again may help; `afterMs` is the wait that the endpoint asked for. */
    readonly retry?: { afterMs?: number; isRateLimit?: boolean },
    details: Partial<Pick<ModelError, "overflow" | "needsPerson" | "refusal">> = {},
  ) {
    super(message);
    this.overflow = details.overflow ?? false;
    this.needsPerson = details.needsPerson ?? false;
    this.refusal = details.refusal;
  }
}

export type ModelChoice = Pick<ModelInfo, "model" | "price">;

/** Every model that this server can call. */
export interface Models {
  /** Null until a model is connected. */
  defaultModel(): string | null;
  /** Throws a Problem that says what is available if nothing here serves `name`. */
  check(name: string): void;
  /** The model that an admin has chosen for children that are given none. */
  childModel(): string | undefined;
  /** `own` and then the models that the settings name, if they are served. */
  choices(own: string): ModelChoice[];
  /** An admin's override, else the price list's. If unknown, it is learnt from overflow errors. */
  contextTokens(name: string): number | undefined;
  /** Names the model as it is set up now. What was learnt from its errors holds until this changes. */
  revisionOf(name: string): string;
  /** Whether its provider can search the web itself, beside calling our tools. */
  hasWebSearch(name: string): boolean;
  /** In US dollars. Null if the price is unknown. */
  costOf(name: string, tokens: TokenCounts): number | null;
  /** Stands for the model on its connection as that is now set. It gives nothing of the key away. */
  fingerprintOf(name: string): string;
  /** The listener hears that a connection or a default has changed. */
  onChange(listener: () => void): void;
  /** One attempt. Rejects with a ModelError, or promptly once the signal aborts. */
  call(
    request: ModelRequest,
    listener: ModelStreamListener,
    signal: AbortSignal,
  ): Promise<ModelReply>;
}

export const NO_MODEL_MESSAGE = "No model is connected. An admin can connect one in Settings.";

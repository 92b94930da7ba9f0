import type { Protocol } from "@/lib/domain/models";
import type { TokenCounts } from "@/lib/domain/usage";
import type { ProtocolRequest } from "./attempt";
import { cacheHintsFor } from "./cache/hints";
import { PrefixTracker } from "./cache/prefix-tracker";
import { cacheRulesFor, type CacheRules } from "./cache/rules";
import { callChatCompletions } from "./chat-completions/call";
import { modelIdOf, type ModelEndpoint } from "./endpoint";
import { estimateTokens } from "./estimate";
import type { ModelNetwork } from "./exchange";
import { loadImages } from "./images";
import { ModelError, type ModelReply, type ModelRequest, type ModelStreamListener } from "./model";
import { chooseWorkaround, type Quirk } from "./quirks";
import { hasImage, imagesIn, toWireOrder } from "./wire-history";

const MAX_REMEMBERED_MODELS = 1_000;

/** What is known of one model since the server started, or its settings changed. */
interface Learned {
  quirks: ReadonlySet<Quirk>;
  /** Images, and the steps of replies whose signed reasoning it will not take back. */
  omitted: WeakSet<object>;
  hasAcceptedHints: boolean;
  /** Absent if its rules are unknown, or it has refused what they call for. */
  cache?: { rules: CacheRules; prefixes: PrefixTracker };
}

/** Calls a model in any protocol. If the endpoint rejects an option, it retries without it. */
export class ModelClient {
  private readonly learned = new Map<string, Learned>();

  constructor(private readonly network: ModelNetwork) {}

  /** What the model rejects is remembered under its `revision`. */
  async call(
    endpoint: ModelEndpoint,
    request: ModelRequest,
    listener: ModelStreamListener,
    signal: AbortSignal,
    revision = request.profile.model,
  ): Promise<ModelReply> {
    const { profile, cache } = request;
    const known = this.learnedOf(endpoint, profile.model, revision);
    const ordered = { ...request, messages: toWireOrder(request.messages) };
    if (!cache || !known.cache) return this.negotiate(endpoint, ordered, known, listener, signal);

    const write = await known.cache.prefixes.admit(profile, ordered.messages, cache, signal);
    let hasBegun = false;
    const forward: ModelStreamListener = (kind, text) => {
      if (!hasBegun) write.begin();
      hasBegun = true;
      listener(kind, text);
    };
    return this.negotiate(endpoint, ordered, known, forward, signal).finally(() => write.end());
  }

  /** Sends a request whose messages are in order, until it is accepted or nothing is left to try. */
  private async negotiate(
    endpoint: ModelEndpoint,
    request: ModelRequest,
    known: Learned,
    listener: ModelStreamListener,
    signal: AbortSignal,
  ): Promise<ModelReply> {
    const { profile, messages: history } = request;
    const hints = known.cache && cacheHintsFor(known.cache.rules, profile, history, request.cache);
    let quirks = known.quirks;
    const omitted = new Set<object>();
    const isKept = (extra: object): boolean => !omitted.has(extra) && !known.omitted.has(extra);
    let hasStreamed = false;
    const forward: ModelStreamListener = (kind, text) => {
      hasStreamed = true;
      listener(kind, text);
    };

    for (;;) {
      const messages = history.map((one) =>
        !one.step || isKept(one.step) ? one : { ...one, step: null },
      );
      const imageParts = messages
        .filter((one) => one.role === "user" && hasImage(one))
        .flatMap(imagesIn)
        .filter(isKept);
      const images = await loadImages(imageParts, endpoint.protocol, request.readImage);
      const cache = quirks.has("no-cache-hints") ? undefined : hints;
      try {
        const reply = await this.send({
          endpoint,
          profile,
          messages,
          images,
          quirks,
          cache,
          listener: forward,
          signal,
        });
        // Workarounds are remembered only once a request has succeeded with them.
        if (quirks.size > known.quirks.size) known.quirks = quirks;
        for (const extra of omitted) known.omitted.add(extra);
        if (cache) known.hasAcceptedHints = true;
        else if (hints) known.cache = undefined;
        return { ...reply, usage: usageOrEstimate(request, reply) };
      } catch (error) {
        if (!(error instanceof ModelError) || hasStreamed) throw error;
        const replays = messages.flatMap(({ step }) => (step?.replay ? [step] : []));
        // Anthropic's protocol has always had breakpoints.
        const hasUntriedHints =
          !!cache && !known.hasAcceptedHints && endpoint.protocol !== "anthropic";
        const extras = { images: [...images.keys()], replays, hasUntriedHints };
        const workaround = chooseWorkaround(error, (quirk) => !quirks.has(quirk), extras);
        if (!workaround) throw error;
        if ("quirk" in workaround) quirks = new Set([...quirks, workaround.quirk]);
        else for (const extra of workaround.omit) omitted.add(extra);
      }
    }
  }

  private async send(attempt: ProtocolRequest): Promise<ModelReply> {
    const { protocol } = attempt.endpoint;
    if (protocol === "chat-completions") return callChatCompletions(this.network, attempt);
    const { callThroughSdk } = await import("./sdk/call");
    return callThroughSdk(this.network, protocol, attempt);
  }

  private learnedOf(endpoint: ModelEndpoint, model: string, revision: string): Learned {
    const key = `${endpoint.protocol} ${endpoint.url.href} ${revision}`;
    let learned = this.learned.get(key);
    if (learned) return learned;
    if (this.learned.size >= MAX_REMEMBERED_MODELS) this.learned.clear();
    const rules = cacheRulesFor(endpoint, modelIdOf(model));
    const cache = rules && { rules, prefixes: new PrefixTracker(this.network.clock, rules) };
    learned = { quirks: new Set(), omitted: new WeakSet(), hasAcceptedHints: false, cache };
    this.learned.set(key, learned);
    return learned;
  }
}

/** Before Gemini 3, a request could have Google's search or tools of its own, but not both. */
export function hasWebSearch(protocol: Protocol, modelId: string): boolean {
  if (protocol === "google") return /(^|\/)gemini-(?![12][.-]|pro$)/.test(modelId);
  return protocol !== "chat-completions";
}

/** Every request has input tokens, so zero means that the endpoint did not report usage. */
function usageOrEstimate(request: ModelRequest, reply: ModelReply): TokenCounts {
  const { inputTokens, outputTokens } = reply.usage;
  if (inputTokens > 0) return reply.usage;
  return {
    ...reply.usage,
    ...estimateTokens(request, reply),
    ...(outputTokens > 0 && { outputTokens }),
  };
}

import type { Protocol } from "@/lib/domain/models";
import type { TokenCounts } from "@/lib/domain/usage";
import type { ProtocolRequest } from "./attempt";
import { callChatCompletions } from "./chat-completions/call";
import type { ModelEndpoint } from "./endpoint";
import { estimateTokens } from "./estimate";
import type { ModelNetwork } from "./exchange";
import { loadImages } from "./images";
import { ModelError, type ModelReply, type ModelRequest, type ModelStreamListener } from "./model";
import { chooseWorkaround, type Quirk } from "./quirks";
import { hasImage, imagesIn, toWireOrder } from "./wire-history";

const MAX_REMEMBERED_MODELS = 1_000;

/** The options and content that one model has rejected since the server started, or its settings changed. */
interface LearnedQuirks {
  quirks: ReadonlySet<Quirk>;
  /** Images, and the steps of replies whose signed reasoning it will not take back. */
  omitted: WeakSet<object>;
}

/** Calls a model in any protocol. If the endpoint rejects an option, it retries without it. */
export class ModelClient {
  private readonly learned = new Map<string, LearnedQuirks>();

  constructor(private readonly network: ModelNetwork) {}

  /** What the model rejects is remembered under its `revision`. */
  async call(
    endpoint: ModelEndpoint,
    request: ModelRequest,
    listener: ModelStreamListener,
    signal: AbortSignal,
    revision = request.profile.model,
  ): Promise<ModelReply> {
    const known = this.learnedOf(endpoint, revision);
    const history = toWireOrder(request.messages);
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
      const { profile } = request;
      try {
        const reply = await this.send({
          endpoint,
          profile,
          messages,
          images,
          quirks,
          listener: forward,
          signal,
        });
        // Workarounds are remembered only once a request has succeeded with them.
        if (quirks.size > known.quirks.size) known.quirks = quirks;
        for (const extra of omitted) known.omitted.add(extra);
        return { ...reply, usage: usageOrEstimate(request, reply) };
      } catch (error) {
        if (!(error instanceof ModelError) || hasStreamed) throw error;
        const replays = messages.flatMap(({ step }) => (step?.replay ? [step] : []));
        const extras = { images: [...images.keys()], replays };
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

  private learnedOf({ protocol, url }: ModelEndpoint, revision: string): LearnedQuirks {
    const key = `${protocol} ${url.href} ${revision}`;
    let learned = this.learned.get(key);
    if (learned) return learned;
    if (this.learned.size >= MAX_REMEMBERED_MODELS) this.learned.clear();
    this.learned.set(key, (learned = { quirks: new Set(), omitted: new WeakSet() }));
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

import type { Protocol } from "@/lib/domain/models";
import type { Tokens } from "@/lib/domain/usage";
import type { Attempt } from "./attempt";
import { callChatCompletions } from "./chat-completions/call";
import { concessionFor, type Quirk } from "./concessions";
import type { Endpoint } from "./endpoint";
import { estimateTokens } from "./estimate";
import type { Network } from "./exchange";
import { hasImage, imagesIn, inWireOrder } from "./history";
import { loadImages } from "./images";
import { ModelError, type ModelReply, type ModelRequest, type StreamListener } from "./model";

const MAX_REMEMBERED_MODELS = 1_000;

/** The options and content that one model has rejected since the server started. */
interface Learned {
  quirks: ReadonlySet<Quirk>;
  /** Images, and the steps of replies whose signed reasoning it will not take back. */
  omitted: WeakSet<object>;
}

/** Calls a model in any protocol. If the endpoint rejects an option, it retries without it. */
export class Client {
  private readonly learned = new Map<string, Learned>();

  constructor(private readonly network: Network) {}

  async call(
    endpoint: Endpoint,
    request: ModelRequest,
    listener: StreamListener,
    signal: AbortSignal,
  ): Promise<ModelReply> {
    const known = this.learnedOf(endpoint, request.profile.model);
    const history = inWireOrder(request.messages);
    let quirks = known.quirks;
    const omitted = new Set<object>();
    const isKept = (extra: object): boolean => !omitted.has(extra) && !known.omitted.has(extra);
    let hasStreamed = false;
    const tell: StreamListener = (kind, text) => {
      hasStreamed = true;
      listener(kind, text);
    };

    for (;;) {
      const messages = history.map((one) =>
        !one.step || isKept(one.step) ? one : { ...one, step: null },
      );
      const pictures = messages
        .filter((one) => one.role === "user" && hasImage(one))
        .flatMap(imagesIn)
        .filter(isKept);
      const images = await loadImages(pictures, endpoint.protocol, request.readImage);
      const { profile } = request;
      try {
        const reply = await this.send({
          endpoint,
          profile,
          messages,
          images,
          quirks,
          listener: tell,
          signal,
        });
        // Workarounds are remembered only once a request has succeeded with them.
        if (quirks.size > known.quirks.size) known.quirks = quirks;
        for (const extra of omitted) known.omitted.add(extra);
        return { ...reply, usage: counted(request, reply) };
      } catch (error) {
        if (!(error instanceof ModelError) || hasStreamed) throw error;
        const replays = messages.flatMap(({ step }) => (step?.replay ? [step] : []));
        const extras = { images: [...images.keys()], replays };
        const concession = concessionFor(error, (quirk) => !quirks.has(quirk), extras);
        if (!concession) throw error;
        if ("quirk" in concession) quirks = new Set([...quirks, concession.quirk]);
        else for (const extra of concession.omit) omitted.add(extra);
      }
    }
  }

  private async send(attempt: Attempt): Promise<ModelReply> {
    const { protocol } = attempt.endpoint;
    if (protocol === "chat-completions") return callChatCompletions(this.network, attempt);
    const { callThroughSdk } = await import("./sdk/call");
    return callThroughSdk(this.network, protocol, attempt);
  }

  private learnedOf({ protocol, url }: Endpoint, model: string): Learned {
    const key = `${protocol} ${url.href} ${model}`;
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
function counted(request: ModelRequest, reply: ModelReply): Tokens {
  const { inputTokens, outputTokens } = reply.usage;
  if (inputTokens > 0) return reply.usage;
  return {
    ...reply.usage,
    ...estimateTokens(request, reply),
    ...(outputTokens > 0 && { outputTokens }),
  };
}

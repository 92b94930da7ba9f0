import { MAX_JSON_DEPTH } from "@/lib/domain/limits";
import { nestsDeeperThan, type JsonObject } from "@/lib/util/json";
import type { FrameSink } from "../body-reader";
import type { ModelEndpoint } from "../endpoint";
import { inStreamFailure } from "../failures";
import type { SdkDialect } from "./dialect";

const KEEP_ALIVES = new Set<unknown>(["ping", "keepalive", "response.in_progress"]);

/** Deltas of one block that arrived together. `frame` is the last, rewritten to hold them all. */
interface MergedDelta {
  block: string;
  words: string;
  frame: JsonObject;
}

const encoder = new TextEncoder();

/**
 * Passes valid frames on to a provider package. Errors, truncated streams and timeouts never
 * reach it, so that every protocol fails in the same words and is retried by the same rules.
 */
export class FrameRelay implements FrameSink {
  chars = 0;
  isDone = false;
  private hasEnded = false;
  private readonly unsent: (string | MergedDelta)[] = [];
  private controller: ReadableStreamDefaultController<Uint8Array> | undefined;
  readonly response = new Response(
    new ReadableStream<Uint8Array>({
      start: (controller) => void (this.controller = controller),
      cancel: () => (this.controller = undefined),
    }),
    { headers: { "content-type": "text/event-stream" } },
  );

  constructor(
    private readonly endpoint: ModelEndpoint,
    private readonly dialect: SdkDialect,
    private readonly reply: { chars: number },
  ) {}

  get replyChars(): number {
    return this.reply.chars;
  }

  add(frame: JsonObject, text: string): void {
    if (KEEP_ALIVES.has(frame.type)) return;
    if (frame.type === "response.failed") {
      // The rest of the frame repeats the request, whose words must not be taken for the error's.
      throw inStreamFailure(
        this.endpoint,
        JSON.stringify(frame.response ?? {}, ["error", "code", "message"]),
      );
    }
    this.chars += text.length;
    const ending = this.dialect.classifyEnd(frame);
    this.hasEnded ||= ending !== undefined;
    this.isDone = ending === "last";
    // Frames that arrived together go on together, since each chunk passes several web streams.
    if (this.unsent.length === 0) queueMicrotask(() => this.flush());
    this.unsent.push(this.mergeDelta(frame) ?? text.replaceAll("\n", " "));
  }

  isComplete(): boolean {
    return this.hasEnded;
  }

  close(): void {
    this.flush();
    this.controller?.close();
  }

  /** A provider package's cost is per frame, so a server that is behind merges queued deltas. */
  private mergeDelta(frame: JsonObject): MergedDelta | undefined {
    if (nestsDeeperThan(frame, MAX_JSON_DEPTH)) return undefined;
    const delta = this.dialect.findDelta(frame);
    let words = delta?.holder[delta.field];
    if (!delta || typeof words !== "string") return undefined;
    const last = this.unsent.at(-1);
    if (typeof last === "object" && last.block === delta.block) {
      delta.holder[delta.field] = words = last.words + words;
      this.unsent.pop();
    }
    return { block: delta.block, words, frame };
  }

  private flush(): void {
    const events = this.unsent
      .splice(0)
      .map((one) => `data: ${typeof one === "string" ? one : JSON.stringify(one.frame)}\n\n`);
    if (events.length > 0) this.controller?.enqueue(encoder.encode(events.join("")));
  }
}

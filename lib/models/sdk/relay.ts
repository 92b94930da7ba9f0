import type { JsonObject } from "@/lib/domain/json";
import type { FrameSink } from "../body";
import type { Endpoint } from "../endpoint";
import { reportedFailure } from "../failures";
import type { Dialect } from "./dialect";

const KEEP_ALIVES = new Set<unknown>(["ping", "keepalive", "response.in_progress"]);

const encoder = new TextEncoder();

/**
 * Passes sound frames on to a provider package. Refusals, error frames, cuts and silence never
 * reach it, so that every protocol fails in the same words and is retried by the same rules.
 */
export class Relay implements FrameSink {
  chars = 0;
  isDone = false;
  private hasEnded = false;
  private unsent = "";
  private controller: ReadableStreamDefaultController<Uint8Array> | undefined;
  readonly response = new Response(
    new ReadableStream<Uint8Array>({
      start: (controller) => void (this.controller = controller),
      cancel: () => (this.controller = undefined),
    }),
    { headers: { "content-type": "text/event-stream" } },
  );

  constructor(
    private readonly endpoint: Endpoint,
    private readonly dialect: Dialect,
    private readonly reply: { chars: number },
  ) {}

  get replyChars(): number {
    return this.reply.chars;
  }

  add(frame: JsonObject, text: string): void {
    if (KEEP_ALIVES.has(frame.type)) return;
    if (frame.type === "response.failed") {
      // The rest of the frame repeats the request, whose words must not be taken for the error's.
      throw reportedFailure(
        this.endpoint,
        JSON.stringify(frame.response ?? {}, ["error", "code", "message"]),
      );
    }
    this.chars += text.length;
    const ending = this.dialect.ending(frame);
    this.hasEnded ||= ending !== undefined;
    this.isDone = ending === "last";
    // Frames that arrived together go on together, since each chunk passes several web streams.
    if (this.unsent === "") queueMicrotask(() => this.flush());
    this.unsent += `data: ${text.replaceAll("\n", " ")}\n\n`;
  }

  isWhole(): boolean {
    return this.hasEnded;
  }

  close(): void {
    this.flush();
    this.controller?.close();
  }

  private flush(): void {
    if (this.unsent !== "") this.controller?.enqueue(encoder.encode(this.unsent));
    this.unsent = "";
  }
}

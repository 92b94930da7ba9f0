import { createParser, type EventSourceMessage } from "eventsource-parser";
import { MAX_REPLY_CHARS } from "@/lib/domain/limits";
import { isJsonObject, parseJson, type JsonObject } from "@/lib/util/json";
import type { ModelEndpoint } from "./endpoint";
import {
  truncatedReplyFailure,
  endlessStreamFailure,
  oversizedReplyFailure,
  wrongProtocolFailure,
  inStreamFailure,
} from "./failures";

/** Room for the longest reply in one frame, with every character escaped as `\uXXXX`. */
const MAX_FRAME_CHARS = 8 * MAX_REPLY_CHARS;

/** Empty frames and comments add nothing to a reply, but each of their lines takes time to read. */
const MAX_EXTRA_LINES = 50_000;
/** Twice what a reply needs if each of its characters comes in a named event of its own. */
const LINES_PER_CHAR = 6;
const MAX_BODY_CHARS = 100_000_000;

const STREAM_PREFIX = /^(data|event|id|retry)?:/;
const LONGEST_PREFIX = "event:".length;

/** Receives the JSON frames of a response body. Each protocol has its own implementation. */
export interface FrameSink {
  /** Grows with the reply, and not with keep-alives. */
  readonly chars: number;
  /** The length of the reply itself, where `chars` counts its frames. */
  readonly replyChars?: number;
  /** The protocol's last frame has come. */
  readonly isDone?: boolean;
  /** Throws a ModelError at anything wrong. */
  add(frame: JsonObject, text: string): void;
  /** Whether a body that is one document, and no stream, can be added as a frame. */
  acceptsDocument?(document: JsonObject): boolean;
  /** Whether the reply is complete. `isMarked` is true if the body itself marked its end. */
  isComplete(isMarked: boolean): boolean;
}

/**
 * Reads the body of a successful answer, and throws a ModelError at anything wrong in it. Its
 * first characters decide whether it is a stream or one document: endpoints mislabel both.
 */
export class BodyReader {
  private hasEndMarker = false;
  private isStream: boolean | undefined;
  private buffered = "";
  private chars = 0;
  private lines = 0;
  private readonly parser = createParser({
    maxBufferSize: MAX_FRAME_CHARS,
    onEvent: (event) => this.readEvent(event),
    onError: ({ type }) => {
      if (type === "max-buffer-size-exceeded") throw oversizedReplyFailure(this.endpoint);
    },
  });

  constructor(
    private readonly endpoint: ModelEndpoint,
    private readonly sink: FrameSink,
  ) {}

  /** The reply has ended, so the rest of the body can be ignored. */
  get isDone(): boolean {
    return this.hasEndMarker || this.sink.isDone === true;
  }

  feed(text: string): void {
    if (this.isStream) return this.feedStream(text);
    this.buffered += text;
    if (this.buffered.length > MAX_FRAME_CHARS) throw oversizedReplyFailure(this.endpoint);
    if (this.isStream === false) return;

    this.buffered = this.buffered.trimStart();
    if (this.buffered.length < LONGEST_PREFIX) return;
    this.isStream = STREAM_PREFIX.test(this.buffered);
    if (this.isStream) this.feedStream(this.buffered);
  }

  /** Once the body has ended or `isDone`. Throws unless the reply is whole. */
  finish(): void {
    if (this.isStream === false) {
      this.readDocument(this.buffered);
    } else if (!this.isDone) {
      // The last event may lack its blank line.
      this.parser.feed("\n\n");
    }
    if (!this.sink.isComplete(this.isDone || this.isStream === false))
      throw truncatedReplyFailure(this.endpoint);
  }

  private feedStream(text: string): void {
    const allowedLines =
      MAX_EXTRA_LINES + LINES_PER_CHAR * (this.sink.replyChars ?? this.sink.chars);
    if (this.lines > allowedLines || this.chars > MAX_BODY_CHARS) {
      throw endlessStreamFailure(this.endpoint);
    }
    this.chars += text.length;
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.lines++;
    this.parser.feed(text);
  }

  private readDocument(text: string): void {
    const document = parseJson(text);
    if (document === undefined && text.startsWith("{")) throw truncatedReplyFailure(this.endpoint);
    if (
      !isJsonObject(document) ||
      !(this.sink.acceptsDocument?.(document) || isErrorReport(document))
    ) {
      throw wrongProtocolFailure(this.endpoint, text);
    }
    this.readFrame(document, text);
  }

  private readEvent({ event, data }: EventSourceMessage): void {
    if (this.isDone) return;
    if (event === "error") throw inStreamFailure(this.endpoint, data);
    const frame = parseJson(data);
    if (isJsonObject(frame)) this.readFrame(frame, data);
    else if (data.trim() === "[DONE]") this.hasEndMarker = true;
    // Other text is a keep-alive, but skipping a broken frame would lose part of the reply.
    else if (data.trimStart().startsWith("{")) throw truncatedReplyFailure(this.endpoint);
  }

  private readFrame(frame: JsonObject, text: string): void {
    if (isErrorReport(frame)) throw inStreamFailure(this.endpoint, text);
    this.sink.add(frame, text);
  }
}

function isErrorReport(frame: JsonObject): boolean {
  return Boolean(frame.error) || frame.type === "error" || frame.object === "error";
}

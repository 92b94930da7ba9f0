import { createParser, type EventSourceMessage } from "eventsource-parser";
import { isJsonObject, parseJson, type JsonObject } from "@/lib/domain/json";
import { MAX_REPLY_CHARS } from "@/lib/domain/limits";
import type { Endpoint } from "../endpoint";
import { failure, foreignAnswer, reportedFailure } from "../failures";
import type { ModelError, ModelReply } from "../model";
import type { ReplyBuilder } from "./reply";

/** Room for the longest reply in one frame, with every character escaped as `\uXXXX`. */
const MAX_FRAME_CHARS = 8 * MAX_REPLY_CHARS;

const STREAM_OPENING = /^(data|event|id|retry)?:/;
const LONGEST_OPENING = "event:".length;

const FAILED_FINISHES = new Set(["error", "abort", "insufficient_system_resource"]);

/**
 * Reads the body of a successful answer, and throws a ModelError at anything wrong in it. Its
 * opening decides whether it is a stream or one document: endpoints mislabel both.
 */
export class BodyReader {
  /** The end marker has come, so nothing that follows matters. */
  isDone = false;
  private isStream: boolean | undefined;
  private held = "";
  private readonly parser = createParser({
    maxBufferSize: MAX_FRAME_CHARS,
    onEvent: (event) => this.readEvent(event),
    onError: ({ type }) => {
      if (type === "max-buffer-size-exceeded") throw this.tooLong();
    },
  });

  constructor(
    private readonly endpoint: Endpoint,
    private readonly reply: ReplyBuilder,
  ) {}

  feed(text: string): void {
    if (this.isStream) return this.parser.feed(text);
    this.held += text;
    if (this.held.length > MAX_FRAME_CHARS) throw this.tooLong();
    if (this.isStream === false) return;

    this.held = this.held.trimStart();
    if (this.held.length < LONGEST_OPENING) return;
    this.isStream = STREAM_OPENING.test(this.held);
    if (this.isStream) this.parser.feed(this.held);
  }

  /** The reply, once the body has ended or `isDone`. */
  finish(): ModelReply {
    if (this.isStream === false) {
      this.readDocument(this.held);
    } else if (!this.isDone) {
      // The last event may lack its blank line.
      this.parser.feed("\n\n");
      if (!this.isDone && !this.reply.finishReason) throw this.cut();
    }
    if (!this.reply.hasChoice || FAILED_FINISHES.has(this.reply.finishReason)) throw this.cut();
    return this.reply.build();
  }

  private readDocument(text: string): void {
    const document = parseJson(text);
    if (document === undefined && text.startsWith("{")) throw this.cut();
    if (!isJsonObject(document) || !(document.choices || isErrorReport(document))) {
      throw foreignAnswer(this.endpoint, text);
    }
    this.readFrame(document, text);
  }

  private readEvent({ event, data }: EventSourceMessage): void {
    if (this.isDone) return;
    if (event === "error") throw reportedFailure(this.endpoint, data);
    const frame = parseJson(data);
    if (isJsonObject(frame)) this.readFrame(frame, data);
    else if (data.trim() === "[DONE]") this.isDone = true;
    // Other words are keep-alives, but to skip a broken frame would lose part of the reply.
    else if (data.trimStart().startsWith("{")) throw this.cut();
  }

  private readFrame(frame: JsonObject, text: string): void {
    if (isErrorReport(frame)) throw reportedFailure(this.endpoint, text);
    this.reply.add(frame);
    if (this.reply.chars > MAX_REPLY_CHARS) throw this.tooLong();
  }

  private cut(): ModelError {
    return failure(this.endpoint, "broke off before the reply was complete.", {});
  }

  private tooLong(): ModelError {
    const limit = MAX_REPLY_CHARS.toLocaleString("en-US");
    return failure(this.endpoint, `sent a reply of over ${limit} characters, and was cut off.`);
  }
}

function isErrorReport(frame: JsonObject): boolean {
  return Boolean(frame.error) || frame.type === "error" || frame.object === "error";
}

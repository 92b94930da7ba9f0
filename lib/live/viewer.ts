import type { ChatListEvent } from "@/lib/domain/chats";
import type { LiveEvent } from "@/lib/domain/events";

/** A viewer with more than this unread is cut off, and starts again from a snapshot. */
export const MAX_BACKLOG_BYTES = 4_000_000;

const encoder = new TextEncoder();

export function encodeEvent(event: LiveEvent | ChatListEvent): Uint8Array {
  return encoder.encode(`data: ${JSON.stringify(event)}\n\n`);
}

/** One connection's stream of server-sent events. */
export class Viewer {
  readonly stream: ReadableStream<Uint8Array>;
  private controller!: ReadableStreamDefaultController<Uint8Array>;

  constructor(private readonly onLeave: (viewer: Viewer) => void) {
    this.stream = new ReadableStream<Uint8Array>(
      {
        start: (controller) => void (this.controller = controller),
        cancel: () => onLeave(this),
      },
      { highWaterMark: MAX_BACKLOG_BYTES, size: (bytes) => bytes.byteLength },
    );
  }

  send(bytes: Uint8Array): void {
    if ((this.controller.desiredSize ?? 0) > 0) this.controller.enqueue(bytes);
    else this.close();
  }

  close(): void {
    this.controller.close();
    this.onLeave(this);
  }
}

import { MAX_STREAMS_PER_READER } from "@/lib/domain/limits";
import { MAX_TIMEOUT_MS, type Clock } from "@/lib/util/clock";
import { Problem } from "@/lib/util/problem";

/** The permission under which a stream is read. */
export interface StreamGrant {
  /** Throws once the right is gone. */
  check(): Promise<unknown>;
  /** When it lapses by itself, if it does. */
  expiresAt?: number | null;
  /** The person, key or link whose streams are counted together. */
  readerId?: string;
}

interface OpenStream {
  grant: StreamGrant;
  close: () => void;
}

/** Every open event stream, so that none outlives its reader's right to it. */
export class StreamRegistry {
  private readonly open = new Set<OpenStream>();

  constructor(private readonly clock: Clock) {}

  /** Passes the events on for as long as the right holds. Throws if it is gone already. */
  async guard(
    events: ReadableStream<Uint8Array>,
    grant: StreamGrant,
  ): Promise<ReadableStream<Uint8Array>> {
    const reader = events.getReader();
    let cancelTimer: (() => void) | undefined;
    const stream: OpenStream = {
      grant,
      // Cancelling drops what is still unread, and ends the read that waits.
      close: () => {
        this.open.delete(stream);
        cancelTimer?.();
        reader.cancel().catch(() => {});
      },
    };
    const closeAt = (time: number): void => {
      const leftMs = time - this.clock.now();
      if (leftMs <= 0) stream.close();
      else cancelTimer = this.clock.after(Math.min(leftMs, MAX_TIMEOUT_MS), () => closeAt(time));
    };

    if (this.isFull(grant)) {
      stream.close();
      throw new Problem(
        429,
        `${MAX_STREAMS_PER_READER} viewers already use this link or account, which is the limit.`,
      );
    }
    this.open.add(stream);
    if (grant.expiresAt) closeAt(grant.expiresAt);
    // A `recheck` that ran while the events were being opened did not know of this stream.
    await grant.check().catch((error: unknown) => {
      stream.close();
      throw error;
    });
    return new ReadableStream<Uint8Array>(
      {
        async pull(controller) {
          const { done, value } = await reader.read();
          if (!done) return controller.enqueue(value);
          stream.close();
          controller.close();
        },
        cancel: () => stream.close(),
      },
      { highWaterMark: 0 },
    );
  }

  /**
   * Closes every stream whose right is gone, or cannot be checked. Whoever takes a right away
   * awaits this, after storing the change and before answering.
   */
  async recheck(): Promise<void> {
    await Promise.all([...this.open].map((stream) => stream.grant.check().catch(stream.close)));
  }

  private isFull({ readerId }: StreamGrant): boolean {
    if (readerId === undefined) return false;
    const own = [...this.open].filter(({ grant }) => grant.readerId === readerId);
    return own.length >= MAX_STREAMS_PER_READER;
  }
}

import type { Clock } from "@/lib/domain/clock";
import type { Joined } from "./channel";

/** The pause after a snapshot is a few times as long as its making, and nothing for a small one. */
const BYTES_PER_MS = 25_000;

interface Waiting {
  resolve(events: ReadableStream<Uint8Array>): void;
  reject(error: unknown): void;
}

/**
 * Viewers on their way into one channel. A snapshot of a large tree is costly, so the first viewer
 * goes in at once, and those who come close behind go in together and share one.
 */
export class Arrivals {
  private readonly waiting: Waiting[] = [];
  private isAdmitting = false;

  constructor(
    private readonly clock: Clock,
    private readonly admit: (count: number) => Promise<Joined>,
    private readonly onEmpty: () => void,
  ) {}

  enter(): Promise<ReadableStream<Uint8Array>> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ resolve, reject });
      if (!this.isAdmitting) void this.admitWaiting();
    });
  }

  private async admitWaiting(): Promise<void> {
    const group = this.waiting.splice(0);
    this.isAdmitting = group.length > 0;
    if (!this.isAdmitting) return this.onEmpty();
    let pauseMs = 0;
    try {
      const { streams, snapshotBytes } = await this.admit(group.length);
      for (const [at, one] of group.entries()) one.resolve(streams[at]!);
      pauseMs = Math.floor(snapshotBytes / BYTES_PER_MS);
    } catch (error) {
      for (const one of group) one.reject(error);
    }
    this.clock.after(pauseMs, () => void this.admitWaiting());
  }
}

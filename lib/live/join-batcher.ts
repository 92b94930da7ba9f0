import type { Clock } from "@/lib/util/clock";
import type { JoinResult } from "./channel";

/** The pause after a snapshot is a few times as long as its making, and nothing for a small one. */
const BYTES_PER_MS = 25_000;

interface PendingJoin {
  resolve(events: ReadableStream<Uint8Array>): void;
  reject(error: unknown): void;
}

/**
 * Viewers on their way into one channel. A snapshot of a large tree is costly, so the first viewer
 * goes in at once, and those who come close behind go in together and share one.
 */
export class JoinBatcher {
  private readonly waiting: PendingJoin[] = [];
  private isAdmitting = false;
  private admittedAt = 0;
  private pauseMs = 0;

  constructor(
    private readonly clock: Clock,
    private readonly admit: (count: number) => Promise<JoinResult>,
  ) {}

  join(): Promise<ReadableStream<Uint8Array>> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ resolve, reject });
      if (!this.isAdmitting) void this.admitWaiting();
    });
  }

  private async admitWaiting(): Promise<void> {
    this.isAdmitting = true;
    while (this.waiting.length > 0) {
      const leftMs = this.pauseMs - (this.clock.steadyNow() - this.admittedAt);
      if (leftMs > 0) await new Promise<void>((resume) => this.clock.after(leftMs, resume));
      await this.admitTogether(this.waiting.splice(0));
    }
    this.isAdmitting = false;
  }

  private async admitTogether(group: PendingJoin[]): Promise<void> {
    try {
      const { streams, snapshotBytes } = await this.admit(group.length);
      this.admittedAt = this.clock.steadyNow();
      this.pauseMs = Math.floor(snapshotBytes / BYTES_PER_MS);
      for (const [at, stream] of streams.entries()) group[at]?.resolve(stream);
    } catch (error) {
      for (const one of group) one.reject(error);
    }
  }
}

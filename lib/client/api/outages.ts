import { Problem } from "@/lib/util/problem";
import { ExternalStore } from "../state/external-store";

/** Counts the outages that have ended, which an event stream is the first to notice. */
export const outageStore = new ExternalStore({ ended: 0 });

export function noteOutageEnded(): void {
  outageStore.set({ ended: outageStore.get().ended + 1 });
}

/** A request that got no answer from Skein. It may have been carried out all the same. */
export class NoAnswer extends Problem {
  readonly #endedBefore = outageStore.get().ended;

  isOver(): boolean {
    return outageStore.get().ended > this.#endedBefore;
  }
}

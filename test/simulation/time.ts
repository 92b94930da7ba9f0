import { setImmediate as promisesSettled } from "node:timers/promises";
import type { Clock } from "@/lib/util/clock";

interface Timer {
  at: number;
  callback: () => void;
  owner: unknown;
}

/** Virtual time. Only one timer fires at a time, and all that it causes happens before the next. */
export class Time {
  now = 1_000_000;
  /** How far the time of day has been set back. */
  setBackMs = 0;
  private timers: Timer[] = [];

  get timersLeft() {
    return this.timers.length;
  }

  /** The clock of one process, whose timers die with it. */
  clockOf(owner: { dead: boolean }): Clock {
    return {
      now: () => this.now - this.setBackMs,
      steadyNow: () => this.now,
      after: (ms, callback) => {
        const timer = { at: this.now + ms, callback, owner };
        const place = this.timers.findLastIndex(({ at }) => at <= timer.at) + 1;
        if (!owner.dead) this.timers.splice(place, 0, timer);
        return () => void (this.timers = this.timers.filter((other) => other !== timer));
      },
    };
  }

  dropTimersOf(owner: unknown) {
    this.timers = this.timers.filter((timer) => timer.owner !== owner);
  }

  /** Runs until `isDone`, or until nothing more is due within `ms`. */
  async run(ms: number, isDone = () => false) {
    const end = this.now + ms;
    for (let fired = 0; fired < 100_000; fired++) {
      await promisesSettled();
      if (isDone()) return;
      if (!this.timers[0] || this.timers[0].at > end) return void (this.now = end);
      const timer = this.timers.shift()!;
      this.now = timer.at;
      timer.callback();
    }
    throw new Error("The engine spins without coming to rest");
  }

  /** Lets time pass until the promise settles. */
  async finish<Value>(promise: Promise<Value>) {
    let isSettled = false;
    const note = () => (isSettled = true);
    promise.then(note, note);
    await this.run(600_000, () => isSettled);
    if (!isSettled) throw new Error("A call into the engine never returned");
    return promise;
  }
}

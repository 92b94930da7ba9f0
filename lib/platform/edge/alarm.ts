import type { Storage } from "cloudflare:workers";
import type { Engine } from "@/lib/host/engine";
import type { Writer } from "@/lib/store/writer";

/** Also how long work stands still after a crash. */
const EVERY_MS = 5_000;

/**
 * Without requests, workerd ends an object after about two minutes, whatever it is doing. An
 * alarm counts as a request and outlives a crash, so one is pending for as long as there is work.
 * While work only waits, the alarm is set for the next timer, and the object may end meanwhile.
 */
export class KeepAliveAlarm {
  private isSet = false;
  private isKept = false;
  /** Between two of a workflow's children no agent is at work, but the rows keep changing. */
  private hasCommitted = false;

  static set(storage: Storage): Promise<void> {
    return storage.setAlarm(Date.now() + EVERY_MS);
  }

  constructor(
    private readonly storage: Storage,
    writer: Writer,
    private readonly engine: Pick<Engine, "isBusy" | "timers">,
  ) {
    // workerd sends no response before the alarm is stored, so accepted work always has one.
    writer.onCommit(() => this.noteChange());
    this.noteChange();
  }

  /** The next alarm has been set already. This moves or deletes it if nothing is running. */
  async onAlarm(): Promise<void> {
    const { leftMs = Infinity } = this.engine.timers;
    this.isSet = this.engine.isBusy() || leftMs <= EVERY_MS || this.hasCommitted || this.isKept;
    this.hasCommitted = false;
    if (this.isSet) return;
    if (leftMs === Infinity) await this.storage.deleteAlarm();
    else await this.storage.setAlarm(Date.now() + leftMs);
  }

  /** Work that a clean stop has suspended still needs its alarm. */
  keep(): void {
    this.isKept = this.isSet || this.engine.timers.leftMs !== undefined;
  }

  private noteChange(): void {
    const { engine } = this;
    if (!this.isSet && !engine.isBusy() && engine.timers.leftMs === undefined) return;
    this.hasCommitted = true;
    if (this.isSet) return;
    this.isSet = true;
    void KeepAliveAlarm.set(this.storage);
  }
}

import type { Storage } from "cloudflare:workers";
import type { Writer } from "@/lib/store/writer";

/** Also how long work stands still after a crash. */
const EVERY_MS = 5_000;

/**
 * Without requests, workerd ends an object after about two minutes, whatever it is doing. An
 * alarm counts as a request and outlives a crash, so one is pending for as long as there is work.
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
    private readonly engine: { isBusy: boolean },
  ) {
    // workerd sends no response before the alarm is stored, so accepted work always has one.
    writer.onCommit(() => this.noteChange());
    this.noteChange();
  }

  /** The next alarm has been set already. This deletes it if the team has no more work. */
  async onAlarm(): Promise<void> {
    this.isSet = this.engine.isBusy || this.hasCommitted || this.isKept;
    this.hasCommitted = false;
    if (!this.isSet) await this.storage.deleteAlarm();
  }

  /** Work that a clean stop has suspended still needs its alarm. */
  keep(): void {
    this.isKept = this.isSet;
  }

  private noteChange(): void {
    if (!this.isSet && !this.engine.isBusy) return;
    this.hasCommitted = true;
    if (this.isSet) return;
    this.isSet = true;
    void KeepAliveAlarm.set(this.storage);
  }
}

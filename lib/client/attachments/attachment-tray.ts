import { MAX_ATTACHMENTS, type Attachment } from "@/lib/domain/attachments";
import { errorMessage } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import { ExternalStore } from "../state/external-store";
import type { PickedItem } from "./picked-item";
import { discardUpload, upload } from "./uploads";

/** A browser has six connections to a host, and the page needs the others. */
const MAX_CONCURRENT_UPLOADS = 3;

export interface TrayItem {
  key: number;
  /** Absent if it has come back from a draft, or a message that was not sent. */
  picked?: PickedItem;
  cancel: AbortController;
  /** How much has been sent, from 0 to 1. Undefined while it waits its turn. */
  progress?: number;
  /** Set once the server has it. */
  attachment?: Attachment;
}

interface TrayState {
  items: TrayItem[];
  /** Why things were not attached. */
  errors: string[];
}

/** The attachments of a message that is being written. Each is uploaded as soon as it is picked. */
export class AttachmentTray extends ExternalStore<TrayState> {
  private keys = 0;

  constructor(private readonly maxUploadBytes: number) {
    super({ items: [], errors: [] });
  }

  readonly add = (picks: PickedItem[]): void => {
    const { items } = this.get();
    const room = Math.max(0, MAX_ATTACHMENTS - items.length);
    const added = picks
      .slice(0, room)
      .map((picked) => ({ key: this.keys++, picked, cancel: new AbortController() }));
    const firstLeftOut = picks[room];
    const errors = firstLeftOut ? [tooManyMessage(firstLeftOut, picks.length - room)] : [];
    this.set({ items: [...items, ...added], errors });
    this.uploadMore();
  };

  remove({ key, cancel, attachment }: TrayItem): void {
    cancel.abort();
    if (attachment) discardUpload(attachment.id);
    this.set({ items: this.get().items.filter((item) => item.key !== key) });
    this.uploadMore();
  }

  /** Cancels the unfinished uploads. Call it when the person leaves the page. */
  close(): void {
    for (const { cancel } of this.get().items) cancel.abort();
    this.set({ items: [] });
  }

  isUploading(): boolean {
    return this.get().items.some(({ attachment }) => !attachment);
  }

  /** Resolves once every upload has ended, to false if one failed or was removed meanwhile. */
  waitForUploads(): Promise<boolean> {
    const awaited = this.get().items;
    return new Promise((resolve) => {
      const stop = this.subscribe(() => {
        if (this.isUploading()) return;
        stop();
        resolve(awaited.every(({ key }) => this.get().items.some((item) => item.key === key)));
      });
    });
  }

  /** Empties the tray for a message that is being sent. */
  take(): Attachment[] {
    const { items } = this.get();
    this.set({ items: [], errors: [] });
    return items.flatMap(({ attachment }) => attachment ?? []);
  }

  putBack(attachments: Attachment[], errors = this.get().errors): void {
    const items = attachments.map((attachment) => ({
      key: this.keys++,
      attachment,
      cancel: new AbortController(),
    }));
    this.set({ items: [...items, ...this.get().items], errors });
  }

  private uploadMore(): void {
    const unfinished = this.get().items.filter(({ attachment }) => !attachment);
    for (const item of unfinished.slice(0, MAX_CONCURRENT_UPLOADS)) {
      if (item.picked && item.progress === undefined) void this.upload(item, item.picked);
    }
  }

  private async upload({ key, cancel: { signal } }: TrayItem, picked: PickedItem): Promise<void> {
    const change = (changes: Partial<TrayItem>): void => {
      const { items } = this.get();
      this.set({ items: items.map((item) => (item.key === key ? { ...item, ...changes } : item)) });
    };
    change({ progress: 0 });
    try {
      change({
        attachment: await upload(picked, {
          signal,
          maxBytes: this.maxUploadBytes,
          onProgress: (progress) => change({ progress }),
        }),
      });
    } catch (error) {
      if (signal.aborted) return;
      const { items, errors } = this.get();
      this.set({
        items: items.filter((item) => item.key !== key),
        errors: [...errors, errorMessage(error)],
      });
    }
    this.uploadMore();
  }
}

function tooManyMessage(first: PickedItem, count: number): string {
  const which = `${pluralize(count, "file")} from ${JSON.stringify(first.name)} on`;
  return `A message takes ${MAX_ATTACHMENTS} attachments, so ${which} did not fit. Attach them as a folder.`;
}

import type { Attachment } from "@/lib/domain/attachments";
import { isJsonObject, parseJson } from "@/lib/util/json";
import { readDraft, saveDraft } from "../browser/drafts";
import type { AttachmentTray } from "./attachment-tray";

/**
 * Fills a tray from a draft, and keeps the draft current until the returned function is called.
 * The draft lists each upload that the server has, and only the name of one that is unfinished.
 */
export function keepInDraft(tray: AttachmentTray, key: string): () => void {
  const stored = parseJson(readDraft(key));
  const entries: unknown[] = Array.isArray(stored) ? stored : [];
  const stop = tray.subscribe(() => {
    const kept = tray.get().items.map(({ attachment, picked }) => attachment ?? picked?.name);
    saveDraft(key, kept.length > 0 ? JSON.stringify(kept) : "");
  });
  const errors = entries
    .filter((entry) => typeof entry === "string")
    .map((name) => `${JSON.stringify(name)} was not attached. You left before its upload ended.`);
  tray.putBack(entries.filter(isAttachment), errors);
  return stop;
}

function isAttachment(entry: unknown): entry is Attachment {
  return isJsonObject(entry) && typeof entry.id === "string";
}

import type { ExportFormat } from "@/lib/domain/export";
import { sessionPath } from "./http";

/** Where a session and its descendants are downloaded. A visitor gives their link's token. */
function exportHref(sessionId: string, format: ExportFormat, share?: string): string {
  const query = new URLSearchParams({ format, ...(share && { share }) });
  return `/api${sessionPath(sessionId)}/export?${query}`;
}

/** Saves the export without leaving the page, or ending its streams. */
export function downloadExport(sessionId: string, format: ExportFormat, share?: string): void {
  const href = exportHref(sessionId, format, share);
  Object.assign(document.createElement("a"), { href, download: "" }).click();
}

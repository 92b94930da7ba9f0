import { apiUrl } from "@/lib/api-client/endpoint";
import type { ExportFormat } from "@/lib/domain/export";

/** Saves a tree without leaving the page or ending its streams. A visitor gives their link's token. */
export function downloadExport(sessionId: string, format: ExportFormat, share?: string): void {
  const href = apiUrl("GET /sessions/{id}/export", {
    params: { id: sessionId },
    query: { format, share },
  });
  Object.assign(document.createElement("a"), { href, download: "" }).click();
}

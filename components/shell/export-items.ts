import { Braces, FileText } from "lucide-react";
import type { MenuItem } from "@/components/ui/popups/menu";
import { downloadExport } from "@/lib/client/api/export";

/** Each saves the session with all its descendants. */
export function exportItems(sessionId: string, share?: string): MenuItem[] {
  return [
    {
      icon: FileText,
      name: "Export as Markdown",
      onSelect: () => downloadExport(sessionId, "markdown", share),
    },
    {
      icon: Braces,
      name: "Export as JSON",
      onSelect: () => downloadExport(sessionId, "json", share),
    },
  ];
}

import { Braces, FileText } from "lucide-react";
import type { MenuItem } from "@/components/ui/popups/menu";
import { saveExport } from "@/lib/client/export";

/** Each saves the session with all its descendants. */
export function exportItems(sessionId: string, share?: string): MenuItem[] {
  return [
    {
      icon: FileText,
      name: "Export as Markdown",
      onSelect: () => saveExport(sessionId, "markdown", share),
    },
    { icon: Braces, name: "Export as JSON", onSelect: () => saveExport(sessionId, "json", share) },
  ];
}

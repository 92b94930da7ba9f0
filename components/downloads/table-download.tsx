import { FileSpreadsheet, FileText } from "lucide-react";
import type { Tokens } from "marked";
import type { ReactNode } from "react";
import { DownloadMenu } from "@/components/ui/download-menu";
import { loadScript } from "@/lib/client/browser/scripts";

export function TableDownload({ table }: { table: Tokens.Table }): ReactNode {
  const as = (format: "csv" | "xlsx") => async () =>
    (await loadScript(() => import("@/lib/client/downloads/table-files"))).tableFile(table, format);
  return (
    <DownloadMenu
      label="Download this table"
      choices={[
        { icon: FileSpreadsheet, name: "Workbook (XLSX)", make: as("xlsx") },
        { icon: FileText, name: "CSV", make: as("csv") },
      ]}
    />
  );
}

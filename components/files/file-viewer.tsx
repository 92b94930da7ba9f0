import { Download, Table2 } from "lucide-react";
import type { ReactNode } from "react";
import { withQueryClient } from "@/components/shell/query-provider";
import { useShell } from "@/components/shell/shell-context";
import { ButtonAnchor, ButtonLink } from "@/components/ui/button";
import { Sheet } from "@/components/ui/popups/sheet";
import type { AnchorProps } from "@/components/ui/popups/use-popup";
import { fileHref, type FileRef } from "@/lib/client/api/file-urls";
import { newRunHref } from "@/lib/client/browser/hrefs";
import { isSheetPath } from "@/lib/client/rows/sheet-paths";
import { baseName } from "@/lib/domain/files";
import { FilePreview } from "./file-preview";

/** One file, outside its folder. */
export const FileViewer = withQueryClient(function FileViewer({
  file,
  ...popup
}: { file: FileRef } & AnchorProps): ReactNode {
  const { canWrite } = useShell();
  const name = baseName(file.path);
  const header = (
    <>
      <h2 title={file.path} className="truncate font-semibold">
        <bdi>{name}</bdi>
      </h2>
      {file.digest && (
        <span className="shrink-0 text-xs text-muted max-sm:hidden">As it was sent</span>
      )}
      <span className="flex-1" />
      {canWrite && isSheetPath(file.path) && (
        <ButtonLink size="small" href={newRunHref(file.sessionId, file.path)}>
          <Table2 />
          <span className="max-sm:sr-only">Run a task over it</span>
        </ButtonLink>
      )}
      <ButtonAnchor size="small" href={fileHref(file, file.path, file.digest)} download>
        <Download />
        Download
      </ButtonAnchor>
    </>
  );
  return (
    <Sheet label={name} header={header} isWide {...popup}>
      <FilePreview file={file} />
    </Sheet>
  );
});

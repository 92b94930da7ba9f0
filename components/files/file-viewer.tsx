import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { withQueryClient } from "@/components/shell/query-provider";
import { ButtonAnchor } from "@/components/ui/button";
import { Sheet } from "@/components/ui/popups/sheet";
import type { AnchorProps } from "@/components/ui/popups/use-popup";
import { fileHref, type FileRef } from "@/lib/client/api/file-urls";
import { baseName } from "@/lib/domain/files";
import { FilePreview } from "./file-preview";

/** One file, outside its folder. */
export const FileViewer = withQueryClient(function FileViewer({
  file,
  ...popup
}: { file: FileRef } & AnchorProps): ReactNode {
  const name = baseName(file.path);
  const header = (
    <>
      <h2 title={file.path} className="truncate font-semibold">
        <bdi>{name}</bdi>
      </h2>
      {file.digest && (
        <span className="shrink-0 text-xs text-muted max-sm:hidden">As it was sent</span>
      )}
      <ButtonAnchor
        size="small"
        className="ms-auto"
        href={fileHref(file, file.path, file.digest)}
        download
      >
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

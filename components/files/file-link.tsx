import { type ComponentProps, type ReactNode, useState } from "react";
import { onDemand } from "@/components/ui/on-demand";
import { fileHref, type FileRef } from "@/lib/client/api/file-urls";

const FileViewer = onDemand(async () => (await import("./file-viewer")).FileViewer);

/** Opens a file's preview. Without scripts, or with a modifier key, it downloads the file. */
export function FileLink({
  file,
  children,
  ...props
}: { file: FileRef } & ComponentProps<"a">): ReactNode {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  return (
    <>
      <a
        href={fileHref(file, file.path, file.digest)}
        aria-haspopup="dialog"
        onClick={(event) => {
          if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
          event.preventDefault();
          setAnchor(event.currentTarget);
        }}
        {...props}
      >
        {children}
      </a>
      {anchor && <FileViewer file={file} anchor={anchor} onClose={() => setAnchor(null)} />}
    </>
  );
}

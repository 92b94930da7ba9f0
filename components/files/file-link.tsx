import { type ComponentProps, type ReactNode, useState } from "react";
import { onDemand } from "@/components/ui/on-demand";
import { fileHref, type FileScope } from "@/lib/client/api/file-urls";

const FilesPanel = onDemand(async () => (await import("./files-panel")).FilesPanel);

/** A file of the workspace: its snapshot with a digest, and otherwise the file as it is now. */
export interface FileRef extends FileScope {
  path: string;
  digest?: string;
}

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
      {anchor && (
        <FilesPanel
          of={file}
          startsAt={file.path}
          anchor={anchor}
          onClose={() => setAnchor(null)}
        />
      )}
    </>
  );
}

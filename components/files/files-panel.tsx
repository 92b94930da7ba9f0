import { Download, FileX, FolderOpen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { withQueryClient } from "@/components/shell/query-provider";
import { ButtonAnchor } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { EmptyState } from "@/components/ui/empty-state";
import { Sheet } from "@/components/ui/popups/sheet";
import type { AnchorProps } from "@/components/ui/popups/use-popup";
import { Skeleton } from "@/components/ui/skeleton";
import { fileHref, type FileScope, zipHref } from "@/lib/client/api/file-urls";
import { useFolder } from "@/lib/client/api/files";
import { formatTime } from "@/lib/client/text/format";
import {
  type FileEntry,
  type FileListing,
  parentFolder,
  relativePath,
  formatBytes,
} from "@/lib/domain/files";
import { FilePreview } from "./file-preview";
import { FolderBreadcrumbs, FileIcon, MoreFiles } from "./parts";

interface FilesLocation {
  folder: string;
  file?: string;
}

/** One folder of the workspace, or one file in it. */
export const FilesPanel = withQueryClient(function FilesPanel({
  of,
  startsAt,
  ...popup
}: { of: FileScope; startsAt?: string } & AnchorProps): ReactNode {
  const [{ folder, file }, setPlace] = useState<FilesLocation>({
    folder: parentFolder(startsAt ?? ""),
    file: startsAt,
  });
  const { data, error } = useFolder(of, folder);
  const opened = data?.entries.find(({ path }) => path === file);
  const canDownload = file === undefined ? data && data.total > 0 : opened;

  const header = (
    <>
      <FolderBreadcrumbs
        folder={folder}
        file={file}
        onOpen={(path) => setPlace({ folder: path })}
      />
      {canDownload && (
        <ButtonAnchor size="small" href={file ? fileHref(of, file) : zipHref(of, folder)} download>
          <Download />
          {file ? "Download" : "Download zip"}
        </ButtonAnchor>
      )}
    </>
  );

  function content(): ReactNode {
    if (error) return <ErrorMessage error={error} className="p-4" />;
    if (!data) {
      return (
        <div className="px-4 py-2">
          <Skeleton label="Loading files" bars={["h-5 w-1/2", "h-5 w-2/3", "h-5 w-1/3"]} />
        </div>
      );
    }
    if (opened)
      return <FilePreview file={{ ...of, path: opened.path, modifiedAt: opened.modifiedAt }} />;
    // A long folder's listing may only have left the file out.
    if (file && data.entries.length === data.total) {
      const text = "It has been moved or removed.";
      return <EmptyState icon={FileX} title="This file is gone" text={text} />;
    }
    const open = ({ kind, path }: FileEntry): void =>
      setPlace(kind === "folder" ? { folder: path } : { folder, file: path });
    return <Folder of={of} folder={folder} listing={data} onOpen={open} />;
  }

  return (
    <Sheet label="Files" header={header} isWide={file !== undefined} {...popup}>
      <section
        key={file ?? folder}
        ref={takeFocus}
        aria-label={file ?? (folder || "All files")}
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls by keyboard.
        tabIndex={0}
        className="flex min-h-0 flex-1 flex-col overflow-auto outline-none"
      >
        {content()}
      </section>
    </Sheet>
  );
});

/** Navigating unmounts the button that was pressed, so the new view takes the focus. */
function takeFocus(place: HTMLElement | null): void {
  place?.focus();
}

interface FolderProps {
  of: FileScope;
  folder: string;
  listing: FileListing;
  onOpen: (entry: FileEntry) => void;
}

function Folder({ of, folder, listing, onOpen }: FolderProps): ReactNode {
  if (listing.total === 0) {
    const title = folder ? "This folder is empty" : "No files";
    const text = of.share
      ? "This link shares no files."
      : "What this chat's agents write appears here, ready to download.";
    return <EmptyState icon={FolderOpen} title={title} text={text} />;
  }
  return (
    <div className="p-2">
      <ul>
        {listing.entries.map((entry) => {
          const { path, kind, size, modifiedAt } = entry;
          const name = relativePath(path, folder);
          return (
            <li key={path} className="flex items-center rounded-lg pe-1 hover:bg-wash">
              <button
                type="button"
                disabled={kind === "other"}
                onClick={() => onOpen(entry)}
                className="flex h-9 min-w-0 flex-1 items-center gap-2.5 rounded-lg px-2 text-start disabled:text-muted touch:h-11"
              >
                <FileIcon entry={entry} />
                <bdi className="me-auto truncate">{name}</bdi>
                <span className="flex shrink-0 gap-4 text-end text-xs text-muted tabular-nums">
                  {kind === "other" && "Link or special file"}
                  {kind === "file" && (
                    <>
                      <span className="max-sm:hidden">{formatTime(modifiedAt)}</span>
                      <span className="w-14">{formatBytes(size)}</span>
                    </>
                  )}
                </span>
              </button>
              {kind !== "other" && (
                <ButtonAnchor
                  variant="ghost"
                  size="icon"
                  aria-label={`Download ${name}`}
                  title={kind === "file" ? "Download" : "Download as a zip"}
                  href={kind === "file" ? fileHref(of, path) : zipHref(of, path)}
                  download
                >
                  <Download />
                </ButtonAnchor>
              )}
            </li>
          );
        })}
      </ul>
      <MoreFiles listing={listing} />
    </div>
  );
}

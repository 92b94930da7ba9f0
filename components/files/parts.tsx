import {
  ChevronRight,
  File,
  FileImage,
  FileSpreadsheet,
  FileText,
  Folder,
  Link2Off,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import { formatExactCount } from "@/lib/client/text/format";
import { extensionOf, type FileEntry, type FileListing, relativePath } from "@/lib/domain/files";

const ICONS: [RegExp, LucideIcon][] = [
  [/^(png|jpe?g|gif|webp|svg|heic|tiff?|bmp)$/, FileImage],
  [/^(csv|tsv|xls[xmb]?|ods)$/, FileSpreadsheet],
  [/^(md|markdown|pdf|docx?|odt|rtf|html?)$/, FileText],
];

export function FileIcon({ entry: { kind, path } }: { entry: FileEntry }): ReactNode {
  const file = ICONS.find(([names]) => names.test(extensionOf(path)))?.[1] ?? File;
  const Icon = { folder: Folder, other: Link2Off, file }[kind];
  return <Icon className={kind === "folder" ? "text-accent" : "text-muted"} />;
}

interface FolderBreadcrumbsProps {
  folder: string;
  file?: string;
  onOpen: (folder: string) => void;
}

export function FolderBreadcrumbs({ folder, file, onOpen }: FolderBreadcrumbsProps): ReactNode {
  const names = folder ? folder.split("/") : [];
  const crumbs = ["Files", ...names, ...(file ? [relativePath(file, folder)] : [])];
  return (
    <nav aria-label="Folders" className="min-w-0 flex-1">
      <ol className="flex items-center gap-1 overflow-hidden">
        {crumbs.slice(0, -1).map((name, depth) => (
          <li
            key={depth}
            className="flex min-w-9 shrink-10 items-center gap-1 text-muted first:shrink-0"
          >
            <button
              type="button"
              onClick={() => onOpen(names.slice(0, depth).join("/"))}
              className="truncate rounded py-1 -outline-offset-2 hover:text-ink"
            >
              {name}
            </button>
            <ChevronRight className="size-3.5" />
          </li>
        ))}
        <li aria-current="location" className="truncate py-1 font-semibold">
          <bdi>{crumbs.at(-1)}</bdi>
        </li>
      </ol>
    </nav>
  );
}

export function MoreFiles({ listing: { entries, total } }: { listing: FileListing }): ReactNode {
  if (total === entries.length) return null;
  const [shown, all] = [entries.length, total].map(formatExactCount);
  return <p className="p-2 text-xs text-muted">{`Showing the first ${shown} of ${all}.`}</p>;
}

import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ErrorMessage } from "@/components/ui/callout";
import { useFolder } from "@/lib/client/api/files";
import { MAX_SHARED_FILES, baseName, formatBytes, type FileSnapshot } from "@/lib/domain/files";
import { pluralize } from "@/lib/util/text";
import { FolderBreadcrumbs, FileIcon, MoreFiles } from "./parts";

const ROW = "flex h-8 w-full items-center gap-2 rounded-md px-2 hover:bg-wash touch:h-11";
const HEADING = "px-2 pt-1 text-xs font-medium text-muted";

interface Props {
  sessionId: string;
  /** The files that replies show, which are offered first. */
  shown: FileSnapshot[];
  isLive: boolean;
  ticked: string[];
  onChange: (ticked: string[]) => void;
}

/** Ticks the files that a share link is to serve. A chat without files shows nothing. */
export function FilePicker({ sessionId, shown, isLive, ticked, onChange }: Props): ReactNode {
  const [folder, setFolder] = useState("");
  const { data, error } = useFolder({ sessionId }, folder);
  const first = folder === "" ? shown : [];
  if (folder === "" && !error && !data?.total && ticked.length + first.length === 0) return null;
  const rest = data?.entries.filter(({ path }) => !first.some((file) => file.path === path)) ?? [];
  const toggle = (path: string): void =>
    onChange(ticked.includes(path) ? ticked.filter((one) => one !== path) : [...ticked, path]);
  const fileRow = ({ path, size }: { path: string; size: number }, name: string): ReactNode => (
    <label key={path} className={ROW}>
      <input
        type="checkbox"
        checked={ticked.includes(path)}
        disabled={ticked.length >= MAX_SHARED_FILES && !ticked.includes(path)}
        onChange={() => toggle(path)}
        className="size-4 shrink-0"
      />
      <bdi className="me-auto truncate">{name}</bdi>
      <span className="shrink-0 text-xs text-muted tabular-nums">{formatBytes(size)}</span>
    </label>
  );

  return (
    <fieldset aria-label="Files to share" className="min-w-0 rounded-lg border">
      <div className="flex items-center gap-2 border-b px-3 py-1">
        <FolderBreadcrumbs folder={folder} onOpen={setFolder} />
        <output className="text-xs text-muted">
          {ticked.length === 0 ? "No files shared" : `${pluralize(ticked.length, "file")} shared`}
        </output>
      </div>
      <div className="max-h-44 overflow-y-auto p-1">
        <ErrorMessage error={error} className="p-2" />
        {first.length > 0 && <p className={HEADING}>Shown in replies</p>}
        {first.map((file) => fileRow(file, file.path))}
        {first.length > 0 && rest.length > 0 && <p className={HEADING}>Other files</p>}
        {rest.map((entry) => {
          const { path, kind } = entry;
          if (kind !== "folder") return kind === "file" && fileRow(entry, baseName(path));
          return (
            <button key={path} type="button" onClick={() => setFolder(path)} className={ROW}>
              <FileIcon entry={entry} />
              <bdi className="me-auto truncate">{baseName(path)}</bdi>
              <ChevronRight className="text-muted" />
            </button>
          );
        })}
        {data && <MoreFiles listing={data} />}
      </div>
      <p className="border-t px-3 py-2 text-xs text-muted">
        Replies show a ticked file as it was then.{" "}
        {isLive
          ? "Its later versions are shared too, but no other file is."
          : "Later versions are not shared."}
      </p>
    </fieldset>
  );
}

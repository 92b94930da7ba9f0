import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ErrorMessage } from "@/components/ui/callout";
import { useFolder } from "@/lib/client/api/files";
import { MAX_SHARED_FILES, baseName, formatBytes } from "@/lib/domain/files";
import { pluralize } from "@/lib/util/text";
import { FolderBreadcrumbs, FileIcon, MoreFiles } from "./parts";

const ROW = "flex h-8 w-full items-center gap-2 rounded-md px-2 hover:bg-wash touch:h-11";

interface Props {
  sessionId: string;
  ticked: string[];
  onChange: (ticked: string[]) => void;
}

/** Ticks the files that a share link is to serve. A chat without files shows nothing. */
export function FilePicker({ sessionId, ticked, onChange }: Props): ReactNode {
  const [folder, setFolder] = useState("");
  const { data, error } = useFolder({ sessionId }, folder);
  if (folder === "" && !error && !data?.total && ticked.length === 0) return null;
  const toggle = (path: string): void =>
    onChange(ticked.includes(path) ? ticked.filter((one) => one !== path) : [...ticked, path]);

  return (
    <fieldset aria-label="Files to share" className="min-w-0 rounded-lg border">
      <div className="flex items-center gap-2 border-b px-3 py-1">
        <FolderBreadcrumbs folder={folder} onOpen={setFolder} />
        <output className="text-xs text-muted">
          {ticked.length === 0 ? "No files shared" : `${pluralize(ticked.length, "file")} shared`}
        </output>
      </div>
      <div className="max-h-36 overflow-y-auto p-1">
        <ErrorMessage error={error} className="p-2" />
        {data?.entries.map((entry) => {
          const { path, kind, size } = entry;
          const name = <bdi className="me-auto truncate">{baseName(path)}</bdi>;
          if (kind === "other") return null;
          return kind === "folder" ? (
            <button key={path} type="button" onClick={() => setFolder(path)} className={ROW}>
              <FileIcon entry={entry} />
              {name}
              <ChevronRight className="text-muted" />
            </button>
          ) : (
            <label key={path} className={ROW}>
              <input
                type="checkbox"
                checked={ticked.includes(path)}
                disabled={ticked.length >= MAX_SHARED_FILES && !ticked.includes(path)}
                onChange={() => toggle(path)}
                className="size-4 shrink-0"
              />
              {name}
              <span className="shrink-0 text-xs text-muted tabular-nums">{formatBytes(size)}</span>
            </label>
          );
        })}
        {data && <MoreFiles listing={data} />}
      </div>
    </fieldset>
  );
}

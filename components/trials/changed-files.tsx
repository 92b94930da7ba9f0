import { FileMinus, FilePen, FilePlus, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { DiffLines } from "@/components/files/file-diff";
import { OpenFileButton } from "@/components/files/files-button";
import { ErrorMessage } from "@/components/ui/callout";
import { Disclosure } from "@/components/ui/disclosure";
import { useChangedFiles } from "@/lib/client/trials/use-trials";
import type { ChangedFile, Trial } from "@/lib/domain/trials";

const KINDS = {
  added: { icon: FilePlus, word: "Added" },
  changed: { icon: FilePen, word: "Changed" },
  removed: { icon: FileMinus, word: "Removed" },
};

/** What adopting a trial would do to the chat's files, or has done. */
export function ChangedFileList({
  trial,
  refusals,
}: {
  trial: Trial;
  refusals: number;
}): ReactNode {
  const { data, error } = useChangedFiles(trial, refusals);
  if (!data) return <ErrorMessage error={error} />;
  const more = data.total - data.files.length;
  if (data.total === 0) return <span className="text-muted">No changes</span>;
  return (
    <>
      {trial.filesError && <p className="mb-1 text-bad">{trial.filesError}</p>}
      <ul className="-my-1">
        {data.files.map((file) => (
          <li key={`${file.kind} ${file.path}`}>
            <File file={file} trialId={trial.id} />
          </li>
        ))}
      </ul>
      {more > 0 && <p className="mt-1 text-xs text-muted">and {more} more</p>}
    </>
  );
}

function File({ file, trialId }: { file: ChangedFile; trialId: string }): ReactNode {
  const { path, kind, isConflict, diff } = file;
  const { icon: Icon, word } = KINDS[kind];
  const conflict = isConflict && (
    <p className="text-xs text-warn">
      It has changed in the chat since, so this cannot be adopted.
    </p>
  );
  return (
    <Disclosure
      icon={isConflict ? <TriangleAlert className="text-warn" /> : <Icon />}
      summary={
        <span className="flex min-w-0 flex-wrap gap-x-1.5">
          <span className="sr-only">{word}</span>
          <bdi className={`text-ink ${kind === "removed" ? "line-through" : ""}`}>{path}</bdi>
          {diff && diff.added > 0 && <span className="text-good">+{diff.added}</span>}
          {diff && diff.removed > 0 && <span className="text-bad">−{diff.removed}</span>}
        </span>
      }
      whileClosed={conflict}
    >
      {conflict}
      {diff ? <DiffLines change={diff} /> : <p className="text-xs text-muted">No lines to show.</p>}
      {kind !== "removed" && <OpenFileButton path={path} sessionId={trialId} />}
    </Disclosure>
  );
}

import { File, FileQuestion } from "lucide-react";
import Papa from "papaparse";
import { memo, type ReactNode, useState } from "react";
import { ErrorMessage } from "@/components/ui/callout";
import { EmptyState } from "@/components/ui/empty-state";
import { Markdown } from "@/components/ui/markdown";
import { Skeleton } from "@/components/ui/skeleton";
import { fileHref, type FileScope } from "@/lib/client/api/file-urls";
import { PREVIEW_BYTES, useFileText } from "@/lib/client/api/files";
import { type FileEntry, baseName, formatBytes } from "@/lib/domain/files";
import { previewFormatOf } from "./parts";

const MAX_ROWS = 200;
const MAX_COLUMNS = 40;

interface Props {
  of: FileScope;
  file: FileEntry;
}

/** HTML and SVG show as their source: nothing in a file runs, or causes a request. */
export const FilePreview = memo(function FilePreview({ of, file }: Props): ReactNode {
  if (file.size === 0) {
    return <EmptyState icon={File} title="Empty file" text="It holds nothing." />;
  }
  if (previewFormatOf(file.path) !== "image") return <TextPreview of={of} file={file} />;
  return <ImagePreview key={file.modifiedAt} of={of} file={file} />;
});

function ImagePreview({ of, file }: Props): ReactNode {
  const [isBroken, setBroken] = useState(false);
  if (isBroken) return <NoPreview file={file} />;
  return (
    // oxlint-disable-next-line nextjs/no-img-element -- Next's optimiser has no right to the file.
    <img
      src={`${fileHref(of, file.path)}&at=${file.modifiedAt}`}
      alt={baseName(file.path)}
      onError={() => setBroken(true)}
      className="m-auto max-h-full max-w-full object-contain p-4"
    />
  );
}

function TextPreview({ of, file }: Props): ReactNode {
  const { data: text, error } = useFileText(of, file);
  if (error) return <ErrorMessage error={error} className="p-4" />;
  if (text === null) return <NoPreview file={file} />;
  return (
    <div className="flex flex-col gap-3 p-4">
      {file.size > PREVIEW_BYTES && (
        <TruncationNote shown={`${formatBytes(PREVIEW_BYTES)} of ${formatBytes(file.size)}`} />
      )}
      {text === undefined ? (
        <Skeleton label="Loading the file" bars={["h-4 w-2/3", "h-4 w-full", "h-4 w-1/2"]} />
      ) : (
        <Formatted path={file.path} text={text} />
      )}
    </div>
  );
}

function Formatted({ path, text }: { path: string; text: string }): ReactNode {
  const format = previewFormatOf(path);
  if (format === "markdown") return <Markdown text={text} className="text-base" />;
  if (format === "table") return <Table text={text} />;
  return <pre className="text-xs/5 whitespace-pre-wrap wrap-anywhere">{text}</pre>;
}

function Table({ text }: { text: string }): ReactNode {
  const rows = Papa.parse<string[]>(text, { skipEmptyLines: true }).data;
  const [head = [], ...body] = rows.slice(0, MAX_ROWS + 1).map((row) => row.slice(0, MAX_COLUMNS));
  return (
    <>
      {rows.length > MAX_ROWS + 1 && <TruncationNote shown={`${MAX_ROWS} rows`} />}
      {rows.some((row) => row.length > MAX_COLUMNS) && (
        <TruncationNote shown={`${MAX_COLUMNS} columns`} />
      )}
      <div className="prose">
        <div className="table-frame">
          <table className="w-max min-w-full **:[td]:max-w-96">
            <thead>
              <tr>
                {head.map((cell, column) => (
                  <th key={column}>{cell}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {body.map((row, line) => (
                <tr key={line}>
                  {row.map((cell, column) => (
                    <td key={column}>{cell}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </div>
    </>
  );
}

function TruncationNote({ shown }: { shown: string }): ReactNode {
  return <p className="text-xs text-muted">Showing the first {shown}. The download has it all.</p>;
}

function NoPreview({ file }: Pick<Props, "file">): ReactNode {
  const text = `Download it (${formatBytes(file.size)}) to open it in another program.`;
  return <EmptyState icon={FileQuestion} title="No preview" text={text} />;
}

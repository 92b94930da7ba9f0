import { FilePen, FilePlus } from "lucide-react";
import type { ReactNode } from "react";
import { Disclosure } from "@/components/ui/disclosure";
import { KEYBOARD_SCROLL_PROPS } from "@/components/ui/keyboard";
import { useLiveSession } from "@/lib/client/live/use-live";
import type { FileChange } from "@/lib/domain/files";
import { OpenFileButton } from "./files-button";

/** An edit of up to this many lines shows without a click. */
const OPEN_LINES = 12;

const TINTS: Record<string, string> = { "+": "bg-good/10 text-ink", "-": "bg-bad/10 text-ink" };

/** A write or an edit, in the transcript. */
export function FileDiff({ change }: { change: FileChange }): ReactNode {
  const { path, isNew, added, removed, hunks } = change;
  const { visit } = useLiveSession();
  const summary = (
    <span className="flex min-w-0 gap-1.5">
      <span className="font-medium text-soft">{isNew ? "Created" : "Edited"}</span>{" "}
      <bdi className="truncate">{path}</bdi>{" "}
      {added > 0 && <span className="text-good tabular-nums">+{added}</span>}{" "}
      {removed > 0 && <span className="text-bad tabular-nums">−{removed}</span>}
    </span>
  );
  return (
    <Disclosure
      icon={isNew ? <FilePlus /> : <FilePen />}
      summary={summary}
      startsOpen={!isNew && hunks.flatMap(({ lines }) => lines).length <= OPEN_LINES}
    >
      <DiffLines change={change} />
      {!visit && <OpenFileButton path={path} />}
    </Disclosure>
  );
}

export function DiffLines({
  change: { path, hunks, shortened },
}: {
  change: FileChange;
}): ReactNode {
  const lines = hunks.map(numbered);
  return (
    <>
      {lines.length === 0 ? (
        <p className="text-xs text-muted">No line differs.</p>
      ) : (
        <figure
          aria-label={`Changes to ${path}`}
          {...KEYBOARD_SCROLL_PROPS}
          className="max-h-80 divide-y overflow-y-auto rounded-lg border bg-panel font-mono text-xs/5 text-soft"
        >
          {lines.map((hunk, at) => (
            <div key={at} className="py-1">
              {hunk.map((line, row) => (
                <Line key={row} {...line} />
              ))}
            </div>
          ))}
        </figure>
      )}
      {shortened && <p className="text-xs text-muted">Shortened. Files has the whole file.</p>}
    </>
  );
}

interface DiffLine {
  number: number;
  sign: string;
  text: string;
}

/** A removed line has its old number, and the others their new one. */
function numbered({ oldStart, newStart, lines }: FileChange["hunks"][number]): DiffLine[] {
  let [old, now] = [oldStart, newStart];
  return lines.map((line) => {
    const sign = line[0]!;
    const number = sign === "-" ? old : now;
    if (sign !== "+") old++;
    if (sign !== "-") now++;
    return { number, sign, text: line.slice(1) };
  });
}

function Line({ number, sign, text }: DiffLine): ReactNode {
  const Text = sign === "+" ? "ins" : sign === "-" ? "del" : "span";
  return (
    <div className={`flex pe-3 ${TINTS[sign] ?? ""}`}>
      <span aria-hidden className="min-w-10 shrink-0 px-1 text-end text-soft select-none">
        {number}
      </span>
      <span className="w-5 shrink-0 text-center select-none">{sign}</span>
      <Text className="min-w-0 whitespace-pre-wrap no-underline wrap-anywhere">{text}</Text>
    </div>
  );
}

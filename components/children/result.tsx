import type { ReactNode } from "react";
import { IsExcerpt } from "@/components/ui/excerpt";
import { Prose } from "@/components/ui/prose";
import { StatusIcon } from "@/components/ui/status";
import { closeTruncatedJson, parseDisplayableJson } from "@/lib/client/text/json-text";
import type { Card } from "@/lib/domain/session";
import type { ShownFile } from "@/lib/domain/shown-files";
import { isJsonObject, type Json } from "@/lib/util/json";

interface WithFiles {
  files?: ShownFile[];
}

/** The opening of a result, on a card. */
export function ResultPreview({ preview }: { preview: NonNullable<Card["preview"]> }): ReactNode {
  const { format, text, shortened, files } = preview;
  return (
    // The fade begins below the height of a short result, so it marks only one that is clipped.
    // Its links lie above the one that covers the card.
    <div
      className={`max-h-36 overflow-clip mask-b-from-30 mask-b-to-36 text-soft [--image-height:5rem] ${files ? "pointer-events-none relative z-2 [&_a]:pointer-events-auto" : ""}`}
    >
      <IsExcerpt value>
        {format === "markdown" ? (
          <Prose text={shortened ? `${text}…` : text} unfinished={shortened} files={files} />
        ) : (
          <JsonText text={shortened ? closeTruncatedJson(text) : text} files={files} />
        )}
      </IsExcerpt>
    </div>
  );
}

/** The Markdown of a result that is nothing else. */
export function summaryOf(json: string): string | undefined {
  const value = parseDisplayableJson(json);
  const summary = isJsonObject(value) && Object.keys(value).length === 1 && value.summary;
  return typeof summary === "string" ? summary : undefined;
}

/** A whole result, from the arguments of a `final_output` call that was accepted. */
export function FinalResult({ json, files }: { json: string } & WithFiles): ReactNode {
  const summary = summaryOf(json);
  return (
    <section
      aria-label="Result"
      className="rounded-xl border border-good/30 bg-raised px-4 py-3 shadow-card"
    >
      <p className="mb-2 flex items-center gap-1.5 text-xs font-medium text-good">
        <StatusIcon status="completed" className="size-3.5" />
        Result
      </p>
      {summary !== undefined ? (
        <Prose text={summary} files={files} className="text-base" />
      ) : (
        <JsonText text={json} files={files} />
      )}
    </section>
  );
}

function JsonText({ text, files }: { text: string } & WithFiles): ReactNode {
  const value = parseDisplayableJson(text);
  if (value === undefined) return <p className="font-mono text-xs/5 wrap-anywhere">{text}</p>;
  return <JsonValue value={value} files={files} />;
}

function JsonValue({ value, files }: { value: Json } & WithFiles): ReactNode {
  if (typeof value === "string" && showsSomething(value, files))
    return <Prose text={value} files={files} />;
  if (value === null || typeof value !== "object") {
    return (
      <span dir="auto" className="whitespace-pre-wrap wrap-anywhere">
        {String(value)}
      </span>
    );
  }
  const entries = Object.entries(value);
  if (entries.length === 0) return <span className="text-muted">none</span>;
  if (Array.isArray(value)) {
    return (
      <ul
        className={
          value.some(isJsonObject)
            ? "divide-y *:not-first:pt-1.5 *:not-last:pb-1.5"
            : "list-disc ps-4 marker:text-muted"
        }
      >
        {entries.map(([index, item]) => (
          <li key={index}>
            <JsonValue value={item} files={files} />
          </li>
        ))}
      </ul>
    );
  }
  return (
    <dl className="grid grid-cols-[fit-content(35%)_minmax(0,1fr)] gap-x-4 gap-y-0.5">
      {entries.map(([name, field]) => (
        <div key={name} className="contents">
          <dt className="text-muted wrap-break-word">{name}</dt>
          <dd>
            <JsonValue value={field} files={files} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** A result's strings are data, and are drawn as Markdown only for a file or a chart. */
export function showsSomething(text: string, files: ShownFile[] = []): boolean {
  const namesFile = /\][(:]/.test(text) && files.some(({ address }) => text.includes(address));
  return namesFile || text.includes("```vega-lite");
}

import { type ReactNode, useState } from "react";
import { freshHref, pageHref, type PreviewedFile } from "@/lib/client/api/previews";
import { Scroller } from "./preview-tabs";

/** The browser asks for each page as it nears the view. */
export function PagePictures({ file, pages }: { file: PreviewedFile; pages: number }): ReactNode {
  return (
    <Scroller className="bg-panel">
      <ol className="mx-auto flex max-w-3xl flex-col gap-4">
        {Array.from({ length: pages }, (_, at) => (
          <Page key={`${file.modifiedAt} ${at}`} file={file} page={at + 1} pages={pages} />
        ))}
      </ol>
    </Scroller>
  );
}

function Page({
  file,
  page,
  pages,
}: {
  file: PreviewedFile;
  page: number;
  pages: number;
}): ReactNode {
  const [isBroken, setBroken] = useState(false);
  const name = `Page ${page} of ${pages}`;
  return (
    <li className="text-center text-xs text-muted">
      {isBroken ? (
        <p className="rounded-sm border border-dashed border-edge p-8">
          This page cannot be drawn.
        </p>
      ) : (
        // oxlint-disable-next-line nextjs/no-img-element -- Next's optimiser has no right to the file.
        <img
          src={freshHref(pageHref(file, page), file)}
          alt={name}
          loading="lazy"
          onError={() => setBroken(true)}
          // It has the shape of A4 until its own is known.
          className="aspect-[auto_210/297] w-full rounded-sm border bg-raised shadow-card"
        />
      )}
      {pages > 1 && (
        <p aria-hidden={!isBroken} className="mt-1.5 tabular-nums">
          {name}
        </p>
      )}
    </li>
  );
}

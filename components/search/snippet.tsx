import type { ReactNode } from "react";
import type { SnippetFragment } from "@/lib/domain/search";

export function Snippet({ fragments }: { fragments: SnippetFragment[] }): ReactNode {
  return (
    <bdi>
      {fragments.map(({ text, marked }, at) =>
        marked ? (
          <mark key={at} className="rounded-sm bg-accent/20 font-medium text-ink">
            {text}
          </mark>
        ) : (
          text
        ),
      )}
    </bdi>
  );
}

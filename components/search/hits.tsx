import { ChevronRight, Search, SearchX } from "lucide-react";
import Link from "next/link";
import type { KeyboardEventHandler, ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { EmptyState } from "@/components/ui/empty-state";
import { Skeleton } from "@/components/ui/skeleton";
import { useSearchHits } from "@/lib/client/api/search";
import { hitHref } from "@/lib/client/browser/hrefs";
import { formatTime } from "@/lib/client/text/format";
import type { SearchHit } from "@/lib/domain/search";
import { pluralize } from "@/lib/util/text";
import { Snippet } from "./snippet";

interface Props {
  q: string;
  onKeyDown: KeyboardEventHandler<HTMLElement>;
}

export function SearchHits({ q, onKeyDown }: Props): ReactNode {
  const { data: hits, error, isPlaceholderData, isFetching, ...pages } = useSearchHits(q);
  if (q === "") {
    const text =
      "Titles, messages, and children's tasks and results, in every chat that you can read.";
    return <EmptyState icon={Search} title="Find anything that was said" text={text} />;
  }
  if (!error && (!hits || (isPlaceholderData && hits.length === 0))) {
    return <Skeleton label="Searching" bars={["mt-2 h-14", "h-14", "h-14"]} />;
  }
  const count = `${pluralize(hits?.length ?? 0, "result")}${pages.hasNextPage ? " so far" : ""}`;
  return (
    <>
      <output className="sr-only">{!isPlaceholderData && !error && count}</output>
      {hits?.length === 0 && (
        <EmptyState
          icon={SearchX}
          title="Nothing found"
          text="No title or message has all of these words. Try fewer, or a part of one that has three letters or more."
        />
      )}
      <ul aria-label="Results" aria-busy={isPlaceholderData} className="aria-busy:opacity-60">
        {hits?.map((hit, at) => (
          <li key={at}>
            <Link
              href={hitHref(hit, q)}
              prefetch={false}
              onKeyDown={onKeyDown}
              className="block rounded-xl px-3 py-2.5 outline-offset-0 hover:bg-wash"
            >
              <HitSummary hit={hit} />
            </Link>
          </li>
        ))}
      </ul>
      <ErrorMessage error={error} className="px-3 py-2" />
      {(error || pages.hasNextPage) && (
        <Button
          variant="ghost"
          size="small"
          className="mt-2 self-center"
          disabled={isFetching}
          onClick={() => void (pages.hasNextPage ? pages.fetchNextPage() : pages.refetch())}
        >
          {error ? "Try again" : "Show older results"}
        </Button>
      )}
    </>
  );
}

function HitSummary({ hit }: { hit: SearchHit }): ReactNode {
  const { chatTitle, childLabel, author, createdAt, snippet } = hit;
  const titleKind = childLabel === null ? "Chat title" : "Child's label";
  return (
    <>
      <span className="flex items-center gap-1 font-medium">
        <bdi className="truncate">{chatTitle}</bdi>
        {childLabel !== null && (
          <>
            <ChevronRight className="size-3.5! text-muted" />
            <bdi className="truncate">{childLabel}</bdi>
          </>
        )}
        <span className="ms-auto shrink-0 ps-3 text-xs font-normal text-muted">
          {formatTime(createdAt)}
        </span>
      </span>
      <span className="mt-0.5 line-clamp-3 text-soft wrap-anywhere">
        <bdi className="text-muted">
          {author ? ("name" in author ? author.name : "Skein") : titleKind}
        </bdi>
        <span className="text-muted"> · </span>
        <Snippet fragments={snippet} />
      </span>
    </>
  );
}

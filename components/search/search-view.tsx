"use client";

import { Search } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { PageHeader } from "@/components/shell/page-header";
import { searchHref } from "@/lib/client/browser/hrefs";
import { MAX_QUERY_CHARS } from "@/lib/domain/limits";
import { SearchHits } from "./hits";

const TYPING_PAUSE_MS = 200;

/** The query lives in the address, so that Back from a hit returns to the same results. */
export function SearchView(): ReactNode {
  const q = useSearchParams().get("q")?.trim() ?? "";
  const field = useRef<HTMLInputElement>(null);
  const [text, setText] = useState(q);
  const [asked, setAsked] = useState(q);
  const [lastQ, setLastQ] = useState(q);
  if (q !== lastQ) {
    setLastQ(q);
    // A link has changed the address, and not this page.
    if (q !== asked) setText(q);
  }

  useEffect(() => field.current?.focus(), []);
  useEffect(() => {
    const wanted = text.trim();
    if (wanted === q) return;
    const pause = setTimeout(() => {
      setAsked(wanted);
      history.replaceState(null, "", searchHref(wanted));
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(pause);
  }, [text, q]);

  return (
    <>
      <PageHeader>
        <h1 className="font-semibold">Search</h1>
      </PageHeader>
      <search className="flex min-h-0 flex-1 flex-col">
        <div className="column pt-6 pb-2">
          <div className="relative">
            <Search className="pointer-events-none absolute start-3 top-3 text-muted" />
            <input
              ref={field}
              type="search"
              dir="auto"
              aria-label="Search everything"
              placeholder="Search chats, messages and children"
              maxLength={MAX_QUERY_CHARS}
              value={text}
              onChange={(event) => setText(event.target.value)}
              onKeyDown={moveFocus}
              className="h-10 w-full rounded-xl border border-edge bg-raised ps-9 pe-3 text-base shadow-card outline-offset-0"
            />
          </div>
        </div>
        <div className="min-h-0 flex-1 overflow-y-auto md:[scrollbar-gutter:stable_both-edges]">
          <div className="column flex min-h-full flex-col pt-1 pb-6">
            <SearchHits q={q} onKeyDown={moveFocus} />
          </div>
        </div>
      </search>
    </>
  );
}

/** The arrow keys move through the field and the hits, unless they are choosing a character. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || event.nativeEvent.isComposing) return;
  event.preventDefault();
  const stops = [
    ...event.currentTarget.closest("search")!.querySelectorAll<HTMLElement>("input, a"),
  ];
  stops[stops.indexOf(event.currentTarget) + step]?.focus();
}

import { TextQuote, TextSearch } from "lucide-react";
import { useRouter } from "next/navigation";
import { Snippet } from "@/components/search/snippet";
import { useSearchHits } from "@/lib/client/api/search";
import { hitHref, searchHref } from "@/lib/client/browser/hrefs";
import type { SnippetFragment } from "@/lib/domain/search";
import { asTitle, lastChars } from "@/lib/util/text";
import type { PaletteCommand, CommandGroup } from "./command";

const MAX_MESSAGES = 4;
const NOTE_CHARS = 20;
const LEAD_CHARS = 10;

/** The newest messages that match, and the way to the page that has them all. */
export function useMessageCommands(query: string): CommandGroup {
  const router = useRouter();
  const { data = [], isFetching, isPlaceholderData, error } = useSearchHits(query);
  const hits = isPlaceholderData ? [] : data.filter(({ kind }) => kind === "message");
  const commands = hits.slice(0, MAX_MESSAGES).map((hit, at): PaletteCommand => ({
    key: String(at),
    icon: TextQuote,
    name: <Snippet fragments={withShortLead(hit.snippet)} />,
    note: asTitle(hit.childLabel ?? hit.chatTitle, NOTE_CHARS),
    run: () => router.push(hitHref(hit, query)),
  }));
  if (query === "" || hits.length > 0) {
    const name = query === "" ? "Search all messages" : "Show all results";
    commands.push({
      key: "all",
      icon: TextSearch,
      name,
      run: () => router.push(searchHref(query)),
    });
  }
  return { title: "Messages", commands, isLoading: isFetching, error };
}

/** A row is one line, and on a phone the first mark must still be in it. */
function withShortLead(snippet: SnippetFragment[]): SnippetFragment[] {
  const [lead, ...rest] = snippet;
  if (!lead || lead.marked || rest.length === 0 || lead.text.length <= LEAD_CHARS) return snippet;
  return [{ ...lead, text: `…${lastChars(lead.text, LEAD_CHARS)}` }, ...rest];
}

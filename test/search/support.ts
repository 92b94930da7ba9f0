import { expect, onTestFinished } from "vitest";
import { OPERATOR, type Principal } from "@/lib/domain/principal";
import type { SearchHit } from "@/lib/domain/search";
import { nodeClock } from "@/lib/platform/node/clock";
import { ChatSearch } from "@/lib/services/chat-search";
import { SearchIndexer } from "@/lib/store/search/indexer";
import type { Clock } from "@/lib/util/clock";
import { startSkein, type Scripts } from "../engine/harness";

/** The snippet, with its marks in square brackets. */
export const shown = ({ snippet }: SearchHit) =>
  snippet.map(({ text, marked }) => (marked ? `[${text}]` : text)).join("");

/** The engine's harness with a search beside it. Its first chat has a title that matches nothing. */
export async function startSearch(scripts: Scripts = {}, clock: Clock = nodeClock) {
  const skein = await startSkein(scripts, { chat: { title: "000" } });
  const failures: unknown[] = [];
  const open = () => new SearchIndexer(skein.store(), clock, (event) => failures.push(event));
  let indexer = open();
  const search = () => new ChatSearch(skein.store().database, indexer, clock);
  onTestFinished(() => {
    indexer.close();
    expect(failures).toEqual([]);
  });
  const hits = async (q: string, who: Principal = OPERATOR) =>
    (await search().hits(who, { q, limit: 100 })).hits;

  return {
    ...skein,
    search,
    hits,
    find: async (q: string, who?: Principal) => (await hits(q, who)).map(shown),
    crash: async () => {
      indexer.close();
      await skein.crash();
      indexer = open();
    },
  };
}

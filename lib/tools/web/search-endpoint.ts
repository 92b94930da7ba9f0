import { z } from "zod";
import type { SearchEndpointInput, WebSearchResult } from "@/lib/domain/web-search";
import type { HttpClient } from "@/lib/net/http-client";
import { parseJson } from "@/lib/util/json";
import { Problem } from "@/lib/util/problem";
import { redactKey } from "@/lib/util/redact-key";
import { asTitle } from "@/lib/util/text";

export type SearchEndpoint = Required<Omit<SearchEndpointInput, "version">>;

const MAX_RESULTS = 10;
const MAX_ANSWER_BYTES = 2_000_000;
const DEADLINE_MS = 20_000;

const result = z.object({
  url: z.string().max(2_000),
  title: z.string().catch(""),
  content: z.string().catch(""),
  description: z.string().catch(""),
});
const results = z.array(z.unknown());

const DIALECTS = {
  searxng: {
    name: "SearXNG",
    path: (given: string) => given.replace(/(\/search)?\/*$/, "/search"),
    query: { format: "json" },
    credential: (key: string) => ({ authorization: `Bearer ${key}` }),
    answer: z.object({ results }).transform((answer) => answer.results),
    whenRefused: "Check the key, and that json is among search.formats in its settings.yml.",
  },
  brave: {
    name: "Brave",
    path: (given: string) => (given === "/" ? "/res/v1/web/search" : given),
    query: { count: String(MAX_RESULTS), text_decorations: "false" },
    credential: (key: string) => ({ "x-subscription-token": key }),
    answer: z
      .object({ type: z.string().optional(), web: z.object({ results }).optional() })
      .refine(({ type, web }) => type === "search" || web)
      .transform(({ web }) => web?.results ?? []),
    whenRefused: "Check the key.",
  },
};

/** Throws a Problem that says what to fix. It never quotes a refusal, which may echo the key. */
export async function querySearchEndpoint(
  client: HttpClient,
  { kind, url, apiKey }: SearchEndpoint,
  query: string,
  signal?: AbortSignal,
): Promise<WebSearchResult[]> {
  const dialect = DIALECTS[kind];
  const address = new URL(url);
  address.pathname = dialect.path(address.pathname);
  for (const pair of Object.entries({ ...dialect.query, q: query })) {
    address.searchParams.set(...pair);
  }
  const { status, body } = await client.fetch(address, {
    headers: { accept: "application/json", ...(apiKey && dialect.credential(apiKey)) },
    maxBytes: MAX_ANSWER_BYTES,
    timeoutMs: DEADLINE_MS,
    signal,
    shouldFollow: (to) => to.origin === address.origin,
  });

  const refusal = (why: string): Problem => new Problem(422, `The search endpoint ${why}`);
  if (status === 429) throw refusal("is limiting requests (429). Search again later.");
  if ([401, 403, 422].includes(status)) throw refusal(`answered ${status}. ${dialect.whenRefused}`);
  if (status !== 200) throw refusal(`answered ${status}.`);
  const found = dialect.answer.safeParse(parseJson(new TextDecoder().decode(body))).data;
  if (!found) throw refusal(`did not answer as ${dialect.name} does. Check its address.`);

  const line = (text: string, maxChars: number): string =>
    text.trim() && redactKey(asTitle(text, maxChars), apiKey);
  return found
    .slice(0, MAX_RESULTS)
    .flatMap((given) => result.safeParse(given).data ?? [])
    .map((one) => ({
      title: line(one.title, 200),
      url: line(one.url, 2_000),
      snippet: line(one.content || one.description, 500),
    }));
}

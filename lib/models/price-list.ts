import type { calcPrice, ModelPrice } from "@pydantic/genai-prices";
import type { Price } from "@/lib/domain/models";
import { roundDollars, type TokenCounts } from "@/lib/domain/usage";
import type { Clock } from "@/lib/util/clock";

/** The host chooses when to load it, since it is large. It never goes to the network. */
export type LoadPriceList = () => { calcPrice: typeof calcPrice };

/** Some prices change with the hour of the day. */
const FRESH_FOR_MS = 60_000;
const MAX_REMEMBERED = 1_000;

export interface PriceListEntry {
  rates: ModelPrice;
  contextTokens: number | undefined;
}

/** Published prices and context sizes. A look-up costs more than a step, so results are cached. */
export class PriceList {
  private readonly found = new Map<string, PriceListEntry | undefined>();
  private freshUntil = 0;

  constructor(
    private readonly load: LoadPriceList,
    private readonly clock: Clock,
  ) {}

  /** The provider is identified by its address, or else by the connection's name. */
  find(provider: { name: string; baseUrl: string }, modelId: string): PriceListEntry | undefined {
    const now = this.clock.now();
    if (now >= this.freshUntil || this.found.size >= MAX_REMEMBERED) {
      this.found.clear();
      this.freshUntil = now + FRESH_FOR_MS;
    }
    const key = `${provider.name} ${provider.baseUrl} ${modelId}`;
    if (this.found.has(key)) return this.found.get(key);

    const list = this.load();
    const timestamp = new Date(now);
    const match =
      list.calcPrice({}, modelId, { providerApiUrl: provider.baseUrl, timestamp }) ??
      list.calcPrice({}, modelId, { providerId: provider.name, timestamp });
    const listing = match
      ? { rates: match.model_price, contextTokens: match.model.context_window }
      : undefined;
    this.found.set(key, listing);
    return listing;
  }
}

export function ratesOf(price: Price): ModelPrice {
  return {
    input_mtok: price.input,
    output_mtok: price.output,
    cache_read_mtok: price.cachedInput,
    cache_write_mtok: price.cacheWrite,
  };
}

export function priceOf(rates: ModelPrice): Price {
  return {
    input: rateAt(rates.input_mtok, 0) ?? 0,
    output: rateAt(rates.output_mtok, 0) ?? 0,
    cachedInput: rateAt(rates.cache_read_mtok, 0),
    cacheWrite: rateAt(rates.cache_write_mtok, 0),
  };
}

/** Past a tier's start, its rate holds for the whole call. */
function rateAt(rate: ModelPrice[string], inputTokens: number): number | undefined {
  if (typeof rate !== "object") return rate;
  return rate.tiers.findLast(({ start }) => inputTokens > start)?.price ?? rate.base;
}

export function computeCost(rates: ModelPrice, tokens: TokenCounts): number {
  const { inputTokens, outputTokens, cachedTokens = 0, cacheWriteTokens = 0 } = tokens;
  const rate = (name: string): number | undefined => rateAt(rates[name], inputTokens);
  const input = rate("input_mtok") ?? 0;
  const perMillion =
    Math.max(0, inputTokens - cachedTokens - cacheWriteTokens) * input +
    cachedTokens * (rate("cache_read_mtok") ?? input) +
    cacheWriteTokens * (rate("cache_write_mtok") ?? input) +
    outputTokens * (rate("output_mtok") ?? 0);
  const perThousand =
    (tokens.webSearches ?? 0) * (rate("web_searches_kcount") ?? 0) + (rate("requests_kcount") ?? 0);
  return roundDollars(perMillion / 1e6 + perThousand / 1e3);
}

import { createHash } from "node:crypto";

const CHARS_PER_TOKEN = 4;
const MIN_CACHED_TOKENS = 1_024;

/** The input of some calls, in tokens. */
export interface Input {
  calls: number;
  tokens: number;
  /** The part of them that a cache would have held. */
  cached: number;
}

/**
 * Counts the input of Chat Completions requests. Its cache is ideal: once any request has held the
 * tools and some whole messages, every later request that opens with them finds them.
 */
export class TokenMeter {
  readonly input: Record<"parent" | "children", Input> = {
    parent: { calls: 0, tokens: 0, cached: 0 },
    children: { calls: 0, tokens: 0, cached: 0 },
  };
  private readonly prefixes = new Set<string>();

  count(of: "parent" | "children", body: string): void {
    const { tools = [], messages } = JSON.parse(body) as { tools?: object[]; messages: object[] };
    let prefix = "";
    let tokens = 0;
    let known = 0;
    for (const piece of [tools, ...messages]) {
      const json = JSON.stringify(piece);
      prefix = createHash("sha256").update(prefix).update(json).digest("base64");
      tokens += Math.round(json.length / CHARS_PER_TOKEN);
      if (this.prefixes.has(prefix)) known = tokens;
      else this.prefixes.add(prefix);
    }
    const input = this.input[of];
    input.calls++;
    input.tokens += tokens;
    if (known >= MIN_CACHED_TOKENS) input.cached += known;
  }
}

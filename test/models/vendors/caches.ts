// Prompt caches that follow each provider's documented rules. Four characters are a token.
import { setTimeout as sleep } from "node:timers/promises";
import type { Protocol } from "@/lib/domain/models";
import { demand, type InputCounts } from "./vendor";

/** A request is a list of blocks: its tools, its system prompt, then each part of each message. */
interface Block {
  /** All of the request up to its end, without the breakpoints. */
  prefix: string;
  isMarked: boolean;
  /** It ends a message of the user's, or a run of tool results. */
  endsInput: boolean;
}

/** Given the prefixes that are cached, says which one is read and which are written. */
type Rules = (
  blocks: Block[],
  cached: Set<string>,
) => { read: number; writes: string[]; chargesWrites?: true };

const PREFILL_MS = 40;
const MARKS = ["cache_control", "prompt_cache_breakpoint"];
const tokensIn = (text = "") => Math.floor(text.length / 4);
const longest = (blocks: Block[], cached: Set<string>) =>
  Math.max(
    0,
    ...blocks.filter(({ prefix }) => cached.has(prefix)).map(({ prefix }) => tokensIn(prefix)),
  );
const atLeast = (tokens: number, blocks: Block[]) =>
  blocks.map(({ prefix }) => prefix).filter((prefix) => tokensIn(prefix) >= tokens);

/** It writes only at a breakpoint, and looks for a hit in the twenty blocks that end at each. */
export const claude: Rules = (blocks, cached) => {
  const marked = blocks.filter(({ isMarked }) => isMarked);
  demand(marked.length <= 4, "more than 4 blocks with cache_control");
  const seen = blocks.filter((_, at) => blocks.slice(at, at + 20).some(({ isMarked }) => isMarked));
  return { read: longest(seen, cached), writes: atLeast(1_024, marked), chargesWrites: true };
};

/** It writes at the last input and three breakpoints, and also looks at twenty earlier inputs. */
export const laterGpt: Rules = (blocks, cached) => {
  const marked = blocks.filter(({ isMarked }) => isMarked);
  const inputs = blocks.filter(({ endsInput }) => endsInput);
  return {
    read: longest([blocks[1]!, ...marked, ...inputs.slice(-21)], cached),
    writes: atLeast(1_024, [...marked.slice(-3), ...inputs.slice(-1)]),
    chargesWrites: true,
  };
};

/** It finds any prefix of this size, in steps of 128 tokens, and knows no breakpoints. */
const automatic =
  (minTokens: number): Rules =>
  (blocks, cached) => {
    demand(!blocks.some(({ isMarked }) => isMarked), "Unknown parameter");
    const read = longest(blocks, cached);
    return { read: read - (read % 128), writes: atLeast(minTokens, blocks) };
  };
export const earlierGpt = automatic(1_024);
export const gemini = automatic(4_096);

function messagesIn(protocol: Protocol, body: any): { role: string; parts: any[] }[] {
  if (protocol === "google")
    return [{ role: "system", ...body.systemInstruction }, ...body.contents];
  const opening = protocol === "anthropic" ? [{ role: "system", content: body.system }] : [];
  return [...opening, ...(body.messages ?? body.input)].map(({ content, output, ...rest }) => {
    const said = content ?? output ?? [];
    const parts = typeof said === "string" ? [{ text: said }] : said;
    const role = rest.role ?? (output ? "tool" : "assistant");
    const calls = rest.tool_calls ?? (parts.length === 0 ? [rest] : []);
    return { role, parts: [...parts, ...calls] };
  });
}

function blocksIn(protocol: Protocol, body: any): Block[] {
  // A key is a cache of its own.
  let prefix = JSON.stringify([body.prompt_cache_key, body.tools]);
  const blocks = [{ prefix, isMarked: false, endsInput: false }];
  const messages = messagesIn(protocol, body);
  for (const [at, { role, parts }] of messages.entries()) {
    const isInput = role === "user" || (role === "tool" && messages[at + 1]?.role !== "tool");
    for (const part of parts) {
      const unmarked = JSON.stringify(part, (key, value) =>
        MARKS.includes(key) ? undefined : value,
      );
      prefix += role + (part.text ?? unmarked);
      const isMarked = MARKS.some((mark) => mark in part);
      blocks.push({ prefix, isMarked, endsInput: isInput && part === parts.at(-1) });
    }
  }
  return blocks;
}

/** Reads a request's prompt, which takes a moment. Only then can other requests read what it wrote. */
export function promptCache(protocol: Protocol, rules: Rules) {
  const cached = new Set<string>();
  return async (body: any): Promise<InputCounts> => {
    const blocks = blocksIn(protocol, body);
    const { read, writes, chargesWrites } = rules(blocks, cached);
    await sleep(PREFILL_MS);
    for (const prefix of writes) cached.add(prefix);
    const written = chargesWrites ? Math.max(read, ...writes.map(tokensIn)) - read : 0;
    return { total: tokensIn(blocks.at(-1)!.prefix), read, written };
  };
}

import type { LanguageModelV3CallOptions } from "@ai-sdk/provider";
import type { Protocol } from "@/lib/domain/models";
import { messageOf } from "@/lib/domain/problem";
import type { Attempt } from "../attempt";
import { splitModelName, withPath } from "../endpoint";
import { exchange, type Network } from "../exchange";
import { excerpt, failure } from "../failures";
import { mayNeedMending, toJson } from "../history";
import { ModelError, type ModelReply, type ToolDefinition } from "../model";
import { portableToolsOf } from "../tool-schemas";
import type { Post } from "../transport";
import type { Dialect } from "./dialect";
import { promptOf } from "./prompt";
import { Relay } from "./relay";
import { SdkReply } from "./reply";

const DIALECTS = {
  responses: () => import("./responses"),
  anthropic: () => import("./anthropic"),
  google: () => import("./google"),
};

/** Makes one request. An AI SDK provider package encodes and decodes it, over our own transport. */
export async function callThroughSdk(
  network: Network,
  protocol: Exclude<Protocol, "chat-completions">,
  attempt: Attempt,
): Promise<ModelReply> {
  const { dialect } = await DIALECTS[protocol]();
  const { endpoint, profile, quirks, signal } = attempt;
  const { modelId } = splitModelName(profile.model)!;
  const searches = profile.webSearch === true && !quirks.has("no-web-search");
  const tools = portableToolsOf(profile).filter(({ name }) => !searches || name !== "web_search");
  const effort = quirks.has("no-effort") ? undefined : profile.effort;
  const hangUp = new AbortController();
  const onAbort = (): void => hangUp.abort(signal.reason);
  const reply = new SdkReply(attempt);
  let broke: unknown;

  const send: typeof fetch = (address, init) => {
    const relay = new Relay(endpoint, dialect, reply);
    const post = postOf(
      address as string,
      init!,
      attempt,
      bodyOf(init!.body as string, dialect, tools),
    );
    void exchange(network, endpoint, post, relay, hangUp.signal)
      .catch((error: unknown) => (broke ??= error))
      .then(() => relay.close());
    return Promise.resolve(relay.response);
  };

  signal.throwIfAborted();
  signal.addEventListener("abort", onAbort);
  try {
    const access = { baseURL: baseOf(endpoint.url, dialect), apiKey: endpoint.apiKey, fetch: send };
    const { stream } = await dialect.model(access, modelId).doStream({
      ...dialect.options(promptOf(attempt), { modelId, effort, quirks }),
      temperature: quirks.has("no-temperature") ? undefined : profile.temperature,
      tools: [...offered(tools, dialect), ...(searches ? [dialect.webSearch] : [])],
    });
    const reader = stream.getReader();
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      signal.throwIfAborted();
      reply.add(read.value);
    }
    if (!broke) return reply.build(dialect.needsSourceList);
  } catch (error) {
    broke ??= error instanceof ModelError || signal.aborted ? error : unreadable(attempt, error);
    hangUp.abort();
  } finally {
    signal.removeEventListener("abort", onAbort);
  }
  throw broke;
}

function offered(
  tools: ToolDefinition[],
  dialect: Dialect,
): NonNullable<LanguageModelV3CallOptions["tools"]> {
  return tools.map(({ name, description, parameters }) => ({
    type: "function",
    name,
    description,
    inputSchema: dialect.declareTools ? {} : parameters,
    strict: dialect.strictTools,
  }));
}

function baseOf(url: URL, { versionPath }: Dialect): string {
  const namesVersion = /\/v\d\w*\/?$/.test(url.pathname);
  const { origin, pathname } = withPath(url, namesVersion ? "" : versionPath);
  return origin + pathname;
}

function postOf(address: string, init: RequestInit, { endpoint }: Attempt, body: string): Post {
  const url = new URL(address);
  for (const [name, value] of endpoint.url.searchParams) url.searchParams.set(name, value);
  const headers = [...new Headers(init.headers)].filter(([, value]) => !/^(Bearer)?$/.test(value));
  return { url, headers: Object.fromEntries(headers), body: new TextEncoder().encode(body) };
}

function bodyOf(written: string, dialect: Dialect, tools: ToolDefinition[]): string {
  const body = dialect.declareTools?.(written, tools) ?? written;
  return mayNeedMending(body) ? toJson(JSON.parse(body)) : body;
}

function unreadable({ endpoint }: Attempt, error: unknown): ModelError {
  // The package's message goes on to quote the frame, which may hold signed reasoning.
  const why = excerpt(messageOf(error).split(/[:\n]/)[0]!, endpoint);
  return failure(
    endpoint,
    `sent something that does not fit its protocol (${why}). Check the connection's protocol.`,
    {},
  );
}

import type { LanguageModelV3CallOptions } from "@ai-sdk/provider";
import type { Protocol } from "@/lib/domain/models";
import { assert } from "@/lib/util/assert";
import { errorMessage } from "@/lib/util/problem";
import type { ProtocolRequest } from "../attempt";
import { modelIdOf, withPath } from "../endpoint";
import { sendModelRequest, type ModelNetwork } from "../exchange";
import { redactedExcerpt, endpointFailure } from "../failures";
import { ModelError, type ModelReply, type ToolDefinition } from "../model";
import { portableToolsOf } from "../tool-schemas";
import type { PostRequest } from "../transport";
import { mayHaveLoneSurrogate, toWellFormedJson } from "../wire-history";
import type { SdkDialect } from "./dialect";
import { FrameRelay } from "./frame-relay";
import { toSdkPrompt } from "./prompt";
import { SdkReplyBuilder } from "./reply";

const DIALECTS = {
  responses: () => import("./responses"),
  anthropic: () => import("./anthropic"),
  google: () => import("./google"),
};

/** Makes one request. An AI SDK provider package encodes and decodes it, over our own transport. */
export async function callThroughSdk(
  network: ModelNetwork,
  protocol: Exclude<Protocol, "chat-completions">,
  attempt: ProtocolRequest,
): Promise<ModelReply> {
  const { dialect } = await DIALECTS[protocol]();
  const { endpoint, profile, quirks, cache, signal } = attempt;
  const modelId = modelIdOf(profile.model);
  const searches = profile.webSearch === true && !quirks.has("no-web-search");
  const tools = portableToolsOf(profile).filter(({ name }) => !searches || name !== "web_search");
  const effort = quirks.has("no-effort") ? undefined : profile.effort;
  const hangUp = new AbortController();
  const onAbort = (): void => hangUp.abort(signal.reason);
  const reply = new SdkReplyBuilder(attempt);
  let firstError: unknown;

  const send: typeof fetch = (address, init) => {
    assert(typeof address === "string" && typeof init?.body === "string", "the package posts text");
    const relay = new FrameRelay(endpoint, dialect, reply);
    const post = postOf(address, init, attempt, bodyOf(init.body, dialect, tools));
    void sendModelRequest(network, endpoint, post, relay, hangUp.signal)
      .catch((error: unknown) => (firstError ??= error))
      .then(() => relay.close());
    return Promise.resolve(relay.response);
  };

  signal.throwIfAborted();
  signal.addEventListener("abort", onAbort);
  try {
    const access = { baseURL: baseOf(endpoint.url, dialect), apiKey: endpoint.apiKey, fetch: send };
    const { stream } = await dialect.model(access, modelId).doStream({
      ...dialect.options(toSdkPrompt(attempt, dialect), { modelId, effort, quirks, cache }),
      temperature: quirks.has("no-temperature") ? undefined : profile.temperature,
      tools: [...toSdkTools(tools, dialect), ...(searches ? [dialect.webSearch] : [])],
    });
    const reader = stream.getReader();
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      signal.throwIfAborted();
      reply.add(read.value);
    }
    if (!firstError) return reply.build(dialect.needsSourceList);
  } catch (error) {
    firstError ??=
      error instanceof ModelError || signal.aborted ? error : protocolFailure(attempt, error);
    hangUp.abort();
  } finally {
    signal.removeEventListener("abort", onAbort);
  }
  throw firstError;
}

function toSdkTools(
  tools: ToolDefinition[],
  dialect: SdkDialect,
): NonNullable<LanguageModelV3CallOptions["tools"]> {
  return tools.map(({ name, description, parameters }) => ({
    type: "function",
    name,
    description,
    inputSchema: dialect.declareTools ? {} : parameters,
    strict: dialect.strictTools,
  }));
}

function baseOf(url: URL, { versionPath }: SdkDialect): string {
  const namesVersion = /\/v\d\w*\/?$/.test(url.pathname);
  const { origin, pathname } = withPath(url, namesVersion ? "" : versionPath);
  return origin + pathname;
}

function postOf(
  address: string,
  init: RequestInit,
  { endpoint }: ProtocolRequest,
  body: string,
): PostRequest {
  const url = new URL(address);
  for (const [name, value] of endpoint.url.searchParams) url.searchParams.set(name, value);
  const headers = [...new Headers(init.headers)].filter(([, value]) => !/^(Bearer)?$/.test(value));
  return { url, headers: Object.fromEntries(headers), body: new TextEncoder().encode(body) };
}

function bodyOf(written: string, dialect: SdkDialect, tools: ToolDefinition[]): string {
  const body = dialect.declareTools?.(written, tools) ?? written;
  return mayHaveLoneSurrogate(body) ? toWellFormedJson(JSON.parse(body)) : body;
}

function protocolFailure({ endpoint }: ProtocolRequest, error: unknown): ModelError {
  // The package's message goes on to quote the frame, which may hold signed reasoning.
  const [opening = ""] = errorMessage(error).split(/[:\n]/);
  const why = redactedExcerpt(opening, endpoint);
  return endpointFailure(
    endpoint,
    `sent something that does not fit its protocol (${why}). Check the connection's protocol.`,
    {},
  );
}

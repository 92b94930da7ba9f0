import type { z } from "zod";

/** Stands for JSON of this type. Only the compiler and the OpenAPI generator look inside. */
interface JsonType<Value = unknown> {
  readonly type?: Value;
}

/** Names the type of what a route answers with, as in `answer: json<Session>()`. */
export function json<Value>(): JsonType<Value> {
  return {};
}

/**
 * What a route takes and gives. It checks requests, types the handler and its callers, and makes
 * the OpenAPI document.
 */
export interface RouteContract {
  summary: string;
  /** What each segment of the path stands for. */
  params?: Record<string, string>;
  query?: z.ZodObject;
  /** Of a JSON body. */
  body?: z.ZodType;
  /** The media type of any other body, which the handler reads itself. */
  takes?: string;
  /** The handler returns this, and it is sent as JSON. */
  answer?: JsonType;
  /** The handler returns a stream of server-sent events, each with this as its data. */
  events?: JsonType;
  /** The handler returns a response of one of these media types. */
  serves?: readonly string[];
  /** By default 200, or 204 if there is nothing to answer with. */
  status?: 201 | 202 | 303;
  /**
   * The handler finds what an earlier try has made, as by its `requestId`, so a request that a crash
   * cut short can run again. Without this, the repeat of such a request is refused.
   */
  resumable?: true;
}

/** Who may reach the handler. The access policy decides the rest. */
export type RouteAccess = "anyone" | "team" | "links";

type Parsed<Schema> = Schema extends z.ZodType ? z.output<Schema> : undefined;

export interface RouteInput<Terms extends RouteContract> {
  params: Record<keyof Terms["params"], string>;
  query: Parsed<Terms["query"]>;
  body: Parsed<Terms["body"]>;
}

export type RouteOutput<Terms extends RouteContract> = Terms extends {
  answer: JsonType<infer Answer>;
}
  ? Answer
  : Terms extends { events: JsonType } | { serves: readonly string[] }
    ? Response
    : void;

export function successStatusOf({ status, answer, events, serves }: RouteContract): number {
  return status ?? (answer || events || serves ? 200 : 204);
}

/** Every route that creates something for a member takes an idempotency key. */
export function takesIdempotencyKey(
  { status, answer }: RouteContract,
  admits: RouteAccess,
): boolean {
  return admits === "team" && answer !== undefined && (status === 201 || status === 202);
}

export const SESSION_PARAMS = { id: "The id of a chat or of a child." };
export const CHAT_PARAMS = { id: "The id of a chat." };
export const COMMENT_PARAMS = { ...SESSION_PARAMS, commentId: "The comment's id." };
export const CONNECTION_PARAMS = { name: "The connection's name." };
export const MCP_SERVER_PARAMS = { name: "The server's name." };
export const RECIPE_PARAMS = { id: "The recipe's id." };
export const WORKFLOW_PARAMS = { id: "The saved workflow's id." };
export const ROWS_RUN_PARAMS = { ...SESSION_PARAMS, callId: "The run's id, as on its card." };
export const OCTET_STREAM = "application/octet-stream";

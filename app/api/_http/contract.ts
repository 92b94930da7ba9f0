import type { z } from "zod";
import type { Answers } from "./answers";

/** What a route takes and gives. It checks requests, types the handler and makes the OpenAPI document. */
export interface Contract {
  summary: string;
  /** What each segment of the path stands for. */
  params?: Record<string, string>;
  query?: z.ZodObject;
  /** Of a JSON body. */
  body?: z.ZodType;
  /** The media type of any other body, which the handler reads itself. */
  takes?: string;
  /** The handler returns this, and it is sent as JSON. */
  answer?: keyof Answers;
  /** The handler returns a stream of server-sent events, each with this as its data. */
  events?: keyof Answers;
  /** The handler returns a response of one of these media types. */
  serves?: readonly string[];
  /** By default 200, or 204 if there is nothing to answer with. */
  status?: 201 | 202 | 303;
}

/** Who may reach the handler. The access policy decides the rest. */
export type Admits = "anyone" | "team" | "links";

type Parsed<Schema> = Schema extends z.ZodType ? z.output<Schema> : undefined;

export interface Input<Terms extends Contract> {
  params: Record<keyof Terms["params"], string>;
  query: Parsed<Terms["query"]>;
  body: Parsed<Terms["body"]>;
}

export type Output<Terms extends Contract> = Terms["answer"] extends keyof Answers
  ? Answers[Terms["answer"]]
  : Terms extends { events: string } | { serves: readonly string[] }
    ? Response
    : void;

export function successOf({ status, answer, events, serves }: Contract): number {
  return status ?? (answer || events || serves ? 200 : 204);
}

export const SESSION = { id: "The id of a chat or of a child." };
export const CHAT = { id: "The id of a chat." };
export const CONNECTION = { name: "The connection's name." };
export const MCP_SERVER = { name: "The server's name." };
export const RECIPE = { id: "The recipe's id." };
export const WORKFLOW = { id: "The saved workflow's id." };
export const BYTES = "application/octet-stream";

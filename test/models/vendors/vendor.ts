import type { IncomingHttpHeaders } from "node:http";

/** A request's tokens, and how many of them were read from a cache and written to it. */
export interface InputCounts {
  total: number;
  read: number;
  written: number;
}

export const USUAL_INPUT: InputCounts = { total: 1_000, read: 400, written: 0 };

/** A reply, in no protocol's terms. A vendor signs whatever reasoning it sends. */
export interface Speech {
  reasoning?: string;
  text?: string;
  calls?: [name: string, args: object][];
  /** The address that the vendor's own search found. */
  found?: string;
  finish?: "length" | "refusal";
  input?: InputCounts;
}

export interface Received {
  url: string;
  headers: IncomingHttpHeaders;
  raw: string;
  body: any;
}

/** One maker's protocol, as strict as its own service. */
export interface Vendor {
  modelId: string;
  /** Throws what the service would refuse. */
  check(request: Received): void;
  /** Numbers its calls afresh each time, so that their ids repeat. */
  frames(speech: Speech): (object | "[DONE]")[];
  overloaded: object;
  keepAlive: string;
  overflow: object;
}

export const signatureOf = (reasoning: string) => `signed-${btoa(reasoning)}`;

export function demand(holds: unknown, complaint: string): asserts holds {
  if (!holds) throw new Error(complaint);
}

export function checkSchema(schema: any) {
  demand(schema.type === "object" && schema.properties, "object schema missing properties");
  const banned = ["anyOf", "oneOf", "allOf", "not", "enum"].filter((key) => key in schema);
  demand(banned.length === 0, `no ${banned.join()} at the top level of a schema`);
  JSON.stringify(schema, (_, inner) => {
    demand(inner?.type !== "array" || inner.items, "array schema missing items");
    return inner;
  });
}

export const checkName = (name: string) => demand(/^[\w-]{1,64}$/.test(name), `bad name ${name}`);

/** Splits text in two, as a stream would. */
export const halves = (text: string) => [text.slice(0, 3), text.slice(3)];

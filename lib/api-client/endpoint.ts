import type { z } from "zod";
import type { Routes } from "./routes.generated";

/** A method and a path below /api, such as `GET /sessions/{id}`. */
export type Endpoint = keyof Routes;

type ContractOf<Name extends Endpoint> = Routes[Name]["contract"];

/** The endpoints whose contract has these terms. */
type EndpointWith<Terms> = {
  [Name in Endpoint]: ContractOf<Name> extends Terms ? Name : never;
}[Endpoint];

export type FileEndpoint = EndpointWith<{ serves: unknown }>;
export type StreamEndpoint = EndpointWith<{ events: unknown }>;
/** It answers with JSON, or with nothing. */
export type JsonEndpoint = Exclude<Endpoint, FileEndpoint | StreamEndpoint>;

/** The JSON that an endpoint answers with. */
export type AnswerOf<Name extends Endpoint> =
  ContractOf<Name> extends { answer: { type?: infer Answer } } ? Answer : void;

/** The data of each event that an endpoint streams. */
export type EventOf<Name extends Endpoint> =
  ContractOf<Name> extends { events: { type?: infer Event } } ? Event : never;

/** What goes into an endpoint's address. */
export type AddressOf<Name extends Endpoint> = ParamsPart<ContractOf<Name>> &
  QueryPart<ContractOf<Name>>;

/** All that a caller gives an endpoint. */
export type InputOf<Name extends Endpoint> = AddressOf<Name> & BodyPart<ContractOf<Name>>;

export type BodyOf<Name extends Endpoint> = BodyPart<ContractOf<Name>>["body"];

/** An argument that may be left out if none of its fields is required. */
export type Argument<Input> = {} extends Input ? [input?: Input] : [input: Input];

type Field<Key extends string, Value> = {} extends Value
  ? Partial<Record<Key, Value>>
  : Record<Key, Value>;

type ParamsPart<Contract> = Contract extends { params: infer Params }
  ? { params: Record<keyof Params, string> }
  : { params?: never };

type QueryPart<Contract> = Contract extends { query: infer Schema }
  ? Field<"query", QueryValues<z.input<Schema>, z.output<Schema>>>
  : { query?: never };

/** A field that the server coerces would take anything, so the caller gives what it becomes. */
type QueryValues<Input, Output> = {
  [Key in keyof Input]: unknown extends Input[Key] ? Output[Key & keyof Output] : Input[Key];
};

type BodyPart<Contract> = Contract extends { body: infer Schema }
  ? Field<"body", z.input<Schema>>
  : Contract extends { takes: infer MediaType }
    ? { body: MediaType extends "multipart/form-data" ? FormData : Blob }
    : { body?: never };

/** The input of any endpoint, for the code that sends it. */
export interface AnyInput {
  params?: Record<string, string>;
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
}

export interface HttpRequest {
  method: string;
  /** From the server's root. */
  url: string;
  headers: Record<string, string>;
  body: string | Blob | FormData | undefined;
}

/** The address of an endpoint, for a link or an image. */
export function apiUrl<Name extends Endpoint>(
  endpoint: Name,
  ...address: Argument<AddressOf<Name>>
): string;
export function apiUrl(endpoint: Endpoint, address?: AnyInput): string {
  return toHttpRequest(endpoint, address).url;
}

export function toHttpRequest(
  endpoint: Endpoint,
  { params = {}, query = {}, body }: AnyInput = {},
): HttpRequest {
  const [method = "", template = ""] = endpoint.split(" ");
  const path = template.replace(/\{(\w+)\}/g, (_, name: string) =>
    encodeURIComponent(params[name] ?? ""),
  );
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) search.set(name, String(value));
  }
  const url = `/api${path}?${search}`.replace(/\?$/, "");
  if (body === undefined || body instanceof Blob || body instanceof FormData) {
    return { method, url, headers: {}, body };
  }
  return {
    method,
    url,
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  };
}

import {
  toHttpRequest,
  type AnswerOf,
  type AnyInput,
  type Argument,
  type Endpoint,
  type FileEndpoint,
  type InputOf,
  type JsonEndpoint,
} from "@/lib/api-client/endpoint";
import { IDEMPOTENCY_KEY_HEADER, TIME_ZONE_HEADER } from "@/lib/api-client/headers";
import { isJsonObject } from "@/lib/util/json";
import { Problem } from "@/lib/util/problem";
import { localTimeZone } from "@/lib/util/time-zones";
import { forgetIdempotencyKeys, withIdempotencyKey } from "./idempotency-keys";
import { NoAnswer } from "./outages";
import { checkSignIn, personHeaders } from "./sign-in";
import { humanizeValidationError } from "./validation-error";

/** Longer than the slowest route, which is the test of a model. */
const TIMEOUT_MS = 90_000;

export interface RequestOptions {
  /** Asks as the visitor of a share link. */
  shareToken?: string;
  /** For a request that must be known again after a reload. Every other POST is given a key. */
  idempotencyKey?: string;
}

/**
 * Calls the API, with the input and the answer that the route's contract states. Every failure is
 * thrown as a Problem whose message is fit to show.
 */
export function request<Name extends JsonEndpoint>(
  endpoint: Name,
  ...input: Argument<InputOf<Name> & RequestOptions>
): Promise<AnswerOf<Name>>;
export async function request(
  endpoint: Endpoint,
  input: AnyInput & RequestOptions = {},
): Promise<unknown> {
  const { method, url, body } = toHttpRequest(endpoint, input);
  if (method === "DELETE") forgetIdempotencyKeys();
  if (method !== "POST" || input.idempotencyKey) return readAnswer(endpoint, input);
  const content = JSON.stringify([url, body instanceof Blob ? await body.text() : body]);
  return withIdempotencyKey(content, (idempotencyKey) =>
    readAnswer(endpoint, { ...input, idempotencyKey }),
  );
}

async function readAnswer(endpoint: Endpoint, input: AnyInput & RequestOptions): Promise<unknown> {
  const response = await send(endpoint, input);
  if (response.status === 204) return undefined;
  const answer: unknown = await response.json().catch(() => throwUnreadable(response));
  return answer;
}

/** Like `request`, for an answer that is a file. */
export function requestBytes<Name extends FileEndpoint>(
  endpoint: Name,
  input: InputOf<Name>,
): Promise<Uint8Array>;
export async function requestBytes(endpoint: Endpoint, input: AnyInput): Promise<Uint8Array> {
  const response = await send(endpoint, input);
  return new Uint8Array(await response.arrayBuffer().catch(() => throwUnreadable(response)));
}

async function send(endpoint: Endpoint, input: AnyInput & RequestOptions): Promise<Response> {
  const { shareToken, idempotencyKey } = input;
  const { url, method, headers, body } = toHttpRequest(endpoint, input);
  const response = await fetch(url, {
    method,
    body,
    headers: {
      ...headers,
      ...callerHeaders(shareToken),
      ...(method === "POST" && { [TIME_ZONE_HEADER]: localTimeZone() }),
      ...(idempotencyKey && { [IDEMPOTENCY_KEY_HEADER]: idempotencyKey }),
    },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((cause: unknown) => {
    throw new NoAnswer(503, "Skein cannot be reached. Check your connection.", { cause });
  });
  if (response.ok) return response;
  const answer: unknown = await response.json().catch(() => undefined);
  // An error about an imported file keeps the field names that the file itself uses.
  const reword = body instanceof Blob ? String : humanizeValidationError;
  throw readRefusal(response.status, answer, reword) ?? throwUnreadable(response);
}

/** Undefined if the answer is not Skein's: a proxy in front of it may send a page of its own. */
export function readRefusal(
  status: number,
  answer: unknown,
  reword = humanizeValidationError,
): Problem | undefined {
  if (status === 401) void checkSignIn();
  if (!isJsonObject(answer) || typeof answer.detail !== "string") return undefined;
  const { detail, currentVersion } = answer;
  const options = typeof currentVersion === "number" ? { currentVersion } : {};
  return new Problem(status, reword(detail), options);
}

function throwUnreadable({ status }: Response): never {
  throw new NoAnswer(502, `Skein's answer could not be read (status ${status}).`);
}

/** Says who is asking: the visitor of a share link, or the person whose page this is. */
export function callerHeaders(shareToken: string | undefined): Record<string, string> {
  return shareToken === undefined ? personHeaders() : { authorization: `Bearer ${shareToken}` };
}

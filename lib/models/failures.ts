import { MAX_REPLY_CHARS } from "@/lib/domain/limits";
import { isJsonObject, parseJson, type Json } from "@/lib/util/json";
import { redactKey } from "@/lib/util/redact-key";
import type { ModelEndpoint } from "./endpoint";
import { ModelError } from "./model";
import { isContextOverflow } from "./overflow";
import type { ResponseHeaders } from "./transport";

const MAX_QUOTE_CHARS = 500;

const TOO_LONG = "found the conversation too long for this model";
const PATH_ADVICE = "Check the protocol, and the address: most end in /v1.";

/** Names the host alone, since all members read these errors and a path may hold a secret. */
export function endpointFailure(
  endpoint: ModelEndpoint,
  what: string,
  retry?: ModelError["retry"],
  details?: ConstructorParameters<typeof ModelError>[2],
): ModelError {
  return new ModelError(`The model endpoint at ${endpoint.url.host} ${what}`, retry, details);
}

/** Finds the message in any of the shapes that endpoints give to an error. */
function errorTextOf(error: Json | undefined, depth = 0): string {
  if (typeof error === "string") return error;
  if (typeof error !== "object" || error === null || depth > 4) return "";
  if (Array.isArray(error)) return errorTextOf(error[0], depth + 1);
  const places = [error.error, error.message, error.detail, error.msg, error.type];
  const found = places.map((place) => errorTextOf(place, depth + 1));
  return found.find((words) => words !== "") ?? "";
}

/** Shortens an endpoint's text to one line, and hides the API key in it. */
export function redactedExcerpt(text: string, { apiKey }: ModelEndpoint): string {
  const opening = redactKey(text.slice(0, 4 * MAX_QUOTE_CHARS), apiKey);
  const line = opening.replace(/[\s\p{Cc}]+/gu, " ").trim();
  const short = line.length > MAX_QUOTE_CHARS ? `${line.slice(0, MAX_QUOTE_CHARS)}…` : line;
  return short.toWellFormed();
}

const isWebPage = (body: string): boolean => body.trimStart().startsWith("<");

function quote(body: string, endpoint: ModelEndpoint): string {
  const words = isWebPage(body)
    ? ""
    : redactedExcerpt(errorTextOf(parseJson(body)) || body, endpoint);
  return words && ` It said: ${words}`;
}

function parseRetryAfter({ headers, body }: ErrorResponse, now: number): { afterMs?: number } {
  const retryAfter = String(headers["retry-after"]);
  const afterMs = [
    Number.parseFloat(String(headers["retry-after-ms"])),
    Number(retryAfter || undefined) * 1000,
    // The endpoint's own time, if it gives one, since this server's clock may differ.
    Date.parse(retryAfter) - (Date.parse(String(headers.date)) || now),
    // Google puts it in the body.
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ].find(Number.isFinite);
  return afterMs === undefined ? {} : { afterMs: Math.max(0, Math.ceil(afterMs)) };
}

const isTransient = (status: number): boolean => status === 408 || status === 429 || status >= 500;

/** OpenAI reports an empty account as 429, which no wait cures. */
const isOutOfCredit = (status: number, body: string): boolean =>
  status === 402 || /insufficient_quota|credit balance is too low/.test(body);

const isWrongKey = (status: number, body: string): boolean =>
  status === 401 ||
  (status < 500 && /(invalid|incorrect|valid)[ _]api[ _]key|api key not valid/i.test(body));

const isAccountAtFault = (status: number, body: string): boolean =>
  status === 403 || isWrongKey(status, body) || isOutOfCredit(status, body);

const UNKNOWN_MODEL =
  /model_not_found|(unknown|invalid|no such|not a valid) model|\bmodel\b.{0,200}(not found|not exist)|models\/\S+ is not found|"message":\s*"model: /i;

function diagnose(
  status: number,
  body: string,
  endpoint: ModelEndpoint,
): [cause: string, fix: string] {
  const connection = `the connection "${endpoint.name}"`;
  if (isWrongKey(status, body)) {
    return endpoint.apiKey
      ? ["refused the API key", `Check the key of ${connection}.`]
      : ["needs an API key", `Add one to ${connection}.`];
  }
  if (isOutOfCredit(status, body)) {
    return ["says that the account has no credit", "Check its billing."];
  }
  if (status === 429) return ["is limiting requests", "Wait, or run fewer agents at once."];
  if (isTransient(status)) return ["failed", ""];
  if (status < 400) {
    return ["redirects to another address", `Give ${connection} the final one, such as https.`];
  }
  if (status === 403) return ["denied access", "Check that the API key may use this model."];
  if (!isWebPage(body) && UNKNOWN_MODEL.test(body)) {
    return ["does not know this model", "Check the model's name."];
  }
  if (status === 404 || status === 405) return ["has nothing at this path", PATH_ADVICE];
  return ["refused the request", ""];
}

export interface ErrorResponse {
  status: number;
  headers: ResponseHeaders;
  body: string;
}

/** The endpoint answered with a status other than success. */
export function statusFailure(
  endpoint: ModelEndpoint,
  refusal: ErrorResponse,
  now: number,
): ModelError {
  const { status, body } = refusal;
  const overflow = status === 413 || isContextOverflow(body);
  const [cause, fix] = overflow ? [TOO_LONG, ""] : diagnose(status, body, endpoint);
  const needsPerson = !overflow && isAccountAtFault(status, body);
  const isRetryable = isTransient(status) && !overflow && !needsPerson;
  return endpointFailure(
    endpoint,
    `${cause} (HTTP ${status}). ${fix}`.trim() + quote(body, endpoint),
    isRetryable ? retryOf(status === 429, parseRetryAfter(refusal, now)) : undefined,
    { overflow, needsPerson, refusal: { status, words: redactedExcerpt(body, endpoint) } },
  );
}

function retryOf(isRateLimit: boolean, wait: { afterMs?: number } = {}): ModelError["retry"] {
  return isRateLimit ? { ...wait, isRateLimit } : wait;
}

const PERMANENT_ERROR = /invalid_request|authentication|permission|not_found|context_length/;

/** The endpoint answered with success, and then sent an error in place of the reply. */
export function inStreamFailure(endpoint: ModelEndpoint, body: string): ModelError {
  const report = parseJson(body);
  const error = isJsonObject(report) && isJsonObject(report.error) ? report.error : report;
  const status = isJsonObject(error) ? Number(error.code) : Number.NaN;
  const isPermanent = status >= 400 ? !isTransient(status) : PERMANENT_ERROR.test(body);
  const overflow = isContextOverflow(body);
  const needsPerson = !overflow && (isWrongKey(status, body) || isOutOfCredit(status, body));
  const isRateLimit = status === 429 || body.includes("rate_limit");
  return endpointFailure(
    endpoint,
    `${overflow ? TOO_LONG : "reported an error"}.${quote(body, endpoint)}`,
    isPermanent || overflow || needsPerson ? undefined : retryOf(isRateLimit),
    {
      overflow,
      needsPerson,
      refusal: { status: isPermanent ? 400 : 500, words: redactedExcerpt(body, endpoint) },
    },
  );
}

/** The endpoint answered with success, but in some other protocol. */
export function wrongProtocolFailure(endpoint: ModelEndpoint, body: string): ModelError {
  const what = isWebPage(body) ? "a web page" : "something other than a reply";
  return endpointFailure(endpoint, `answered with ${what}. ${PATH_ADVICE}${quote(body, endpoint)}`);
}

export function truncatedReplyFailure(endpoint: ModelEndpoint): ModelError {
  return endpointFailure(endpoint, "broke off before the reply was complete.", {});
}

export function oversizedReplyFailure(endpoint: ModelEndpoint): ModelError {
  const limit = MAX_REPLY_CHARS.toLocaleString("en-US");
  return endpointFailure(endpoint, `sent a reply of over ${limit} characters, and was cut off.`);
}

export function endlessStreamFailure(endpoint: ModelEndpoint): ModelError {
  return endpointFailure(endpoint, "sent a stream without end, and was cut off.");
}

/** There was no answer, or the connection broke during it. */
export function networkFailure(endpoint: ModelEndpoint, error: Error): ModelError {
  const code = "code" in error && typeof error.code === "string" ? error.code : "";
  const broke = (what: string, retry?: ModelError["retry"]): ModelError =>
    endpointFailure(
      endpoint,
      `${what} (${redactedExcerpt(code || error.message, endpoint)})`,
      retry,
    );

  if (code === "ECONNREFUSED") {
    return broke("refused the connection. Check that it is running, and on this port.", {});
  }
  if (code === "ENOTFOUND" || code === "EAI_AGAIN") {
    return broke("was not found. Check the host name, and this server's network.", {});
  }
  if (/CERT|UNABLE_TO_(VERIFY|GET_ISSUER)/.test(code)) {
    return broke(
      "has a TLS certificate that is not trusted. Check the host name, or name the certificate's authority in NODE_EXTRA_CA_CERTS.",
    );
  }
  if (/^ERR_SSL_(WRONG_VERSION|PACKET_LENGTH)|^EPROTO$/.test(code)) {
    return broke("does not speak TLS. Check whether the address should start with http://.");
  }
  if (/\bproxy\b/i.test(error.message)) {
    const advice = "could not be reached through the proxy. Check HTTPS_PROXY and NO_PROXY.";
    return endpointFailure(endpoint, `${advice} (${redactedExcerpt(error.message, endpoint)})`, {});
  }
  if (/TIMEOUT|TIMEDOUT|UNREACH/.test(code)) {
    return broke("could not be reached. Check the address, and any firewall or proxy.", {});
  }
  return broke("dropped the connection before the reply was complete.", {});
}

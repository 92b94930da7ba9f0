import type { Clock } from "@/lib/util/clock";
import { isProblem, Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import type { AddressPolicy } from "./address-policy";
import { describeNetworkError, type OutgoingRequest, type SendRequest } from "./send";

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface FetchOptions extends OutgoingRequest {
  /** Of the body, after decompression. */
  maxBytes: number | ((headers: Headers) => number);
  /** For all of it: lookups, redirects and the body. */
  timeoutMs: number;
  /** A redirect that this turns down is returned as `movedTo`. By default all are followed. */
  shouldFollow?(to: URL): boolean;
  /** A body that this turns down is left unread, and returned empty. */
  shouldReadBody?(headers: Headers): boolean;
}

export interface FetchResult {
  /** After redirects. */
  url: URL;
  status: number;
  headers: Headers;
  body: Uint8Array<ArrayBuffer>;
  movedTo?: URL;
}

/**
 * Fetches within limits. With a policy, and a `send` that holds resolved addresses to the same
 * policy, it is the guarded client: the one for any address that a model or a member gives.
 */
export class HttpClient {
  constructor(
    private readonly send: SendRequest,
    private readonly clock: Clock,
    private readonly policy?: AddressPolicy,
  ) {}

  /** Throws the Problem that `fetch` would, if it is plain from the address alone. */
  check(url: URL): void {
    this.policy?.checkUrl(url);
  }

  /** Any status is an answer. Rejects with a Problem, or with the reason of the caller's signal. */
  async fetch(url: URL, options: FetchOptions): Promise<FetchResult> {
    const ending = new AbortController();
    const signal = AbortSignal.any([ending.signal, options.signal ?? []].flat());
    const cancel = this.clock.after(options.timeoutMs, () => {
      const limit = pluralize(options.timeoutMs / 1000, "second");
      ending.abort(new Problem(422, `${url.host} did not finish answering within ${limit}.`));
    });
    try {
      return await this.follow(url, { ...options, signal }, MAX_REDIRECTS);
    } catch (error) {
      signal.throwIfAborted();
      if (isProblem(error)) throw error;
      throw new Problem(422, `${url.host} could not be read: ${describeNetworkError(error)}.`);
    } finally {
      cancel();
      // Hangs up on every body that was left unread.
      ending.abort();
    }
  }

  private async follow(
    url: URL,
    options: FetchOptions,
    redirectsLeft: number,
  ): Promise<FetchResult> {
    this.check(url);
    const response = await this.send(url, options);
    const { status, headers } = response;
    const head = { url, status, headers, body: new Uint8Array() };
    const location = REDIRECTS.includes(status) ? headers.get("location") : null;
    if (location === null) {
      if (options.shouldReadBody?.(headers) === false) return head;
      const { maxBytes } = options;
      const limit = typeof maxBytes === "number" ? maxBytes : maxBytes(headers);
      const body = response.body?.pipeThrough(capped(limit, url.host));
      return { ...head, body: new Uint8Array(await new Response(body).arrayBuffer()) };
    }

    if (!URL.canParse(location, url)) {
      throw new Problem(422, `${url.host} redirected to something that is not an address.`);
    }
    const to = new URL(location, url);
    this.check(to);
    if (options.shouldFollow?.(to) === false) return { ...head, movedTo: to };
    if (redirectsLeft === 0) {
      throw new Problem(422, `${url.host} redirected more than ${MAX_REDIRECTS} times.`);
    }
    const next = { ...options, ...(status < 307 && { method: "GET", body: undefined }) };
    if (to.origin !== url.origin) next.headers = withoutCredentials(next.headers);
    return this.follow(to, next, redirectsLeft - 1);
  }
}

function capped(maxBytes: number, host: string): TransformStream<Uint8Array, Uint8Array> {
  let size = 0;
  return new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size <= maxBytes) return controller.enqueue(chunk);
      throw new Problem(413, `The answer from ${host} is over ${pluralize(maxBytes, "byte")}.`);
    },
  });
}

function withoutCredentials(headers: OutgoingRequest["headers"] = {}): OutgoingRequest["headers"] {
  return Object.fromEntries(
    Object.entries(headers).filter(([name]) => !/^(authorization|cookie)$/i.test(name)),
  );
}

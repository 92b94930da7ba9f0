import type { ModelTransport } from "@/lib/models/transport";
import { hostOf, type AddressPolicy } from "@/lib/net/address-policy";
import { HttpClient } from "@/lib/net/http-client";
import type { SendRequest } from "@/lib/net/send";
import type { Clock } from "@/lib/util/clock";

/** The native `fetch`, taken before Next wraps it in a cache. */
const plainFetch = fetch.bind(globalThis);

export const send: SendRequest = (url, { method, headers, body, signal }) =>
  plainFetch(url, { method, headers, body, signal, redirect: "manual" });

/** `fetch` hides what a name resolves to, so only names and literal addresses can be checked. */
export function guardedClient(policy: AddressPolicy, clock: Clock): HttpClient {
  const sendIfAllowed: SendRequest = (url, outgoing) => {
    policy.checkAddress(hostOf(url), hostOf(url));
    return send(url, outgoing);
  };
  return new HttpClient(sendIfAllowed, clock, policy);
}

export const transport: ModelTransport = ({ url, headers, body }, receiver) => {
  const hangUp = new AbortController();
  async function exchange(): Promise<void> {
    const response = await send(url, { method: "POST", headers, body, signal: hangUp.signal });
    receiver.onHead(response.status, Object.fromEntries(response.headers));
    const decoder = new TextDecoder();
    for await (const bytes of response.body ?? []) {
      receiver.onText(decoder.decode(bytes, { stream: true }));
    }
    receiver.onEnd();
  }
  exchange().catch((error: Error) => receiver.onFailure(error));
  return () => hangUp.abort();
};

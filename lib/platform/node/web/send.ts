import { lookup } from "node:dns/promises";
import { isIPv6 } from "node:net";
import { getProxyForUrl } from "proxy-from-env";
import { Agent, buildConnector, fetch, ProxyAgent, type Dispatcher } from "undici";
import { hostOf, isIpLiteral, isPublicHost, type AddressPolicy } from "@/lib/net/address-policy";
import { HttpClient } from "@/lib/net/http-client";
import { type OutgoingRequest, type SendRequest } from "@/lib/net/send";
import { required } from "@/lib/util/assert";
import { unlessAborted, type Clock } from "@/lib/util/clock";
import { getOrCreate } from "@/lib/util/maps";
import { errorCode } from "@/lib/util/problem";

/** All the ways out of the machine, so that a test can stand in for them. */
export interface SystemNetwork {
  resolve(host: string): Promise<string[]>;
  connect: buildConnector.connector;
  /** Empty if there is none. */
  proxyFor(url: string): string;
}

const SYSTEM: SystemNetwork = {
  resolve: async (host) => (await lookup(host, { all: true })).map(({ address }) => address),
  connect: buildConnector({}),
  proxyFor: getProxyForUrl,
};

/** After these, nothing has been sent, so the host's next address can be tried. */
const UNREACHED = /^(ECONNREFUSED|E(NET|HOST)UNREACH|EADDRNOTAVAIL|UND_ERR_CONNECT_TIMEOUT)$/;

/**
 * Looks a name up once, checks every address, and connects to the very address that was checked.
 * A proxy is given that address too, never the name, which it might resolve to another.
 */
export function guardedClient(policy: AddressPolicy, clock: Clock, network = SYSTEM): HttpClient {
  const routeTo = router(network);
  const send: SendRequest = async (url, outgoing) => {
    const host = hostOf(url);
    const addresses = isIpLiteral(host)
      ? [host]
      : await unlessAborted(
          network.resolve(host),
          required(outgoing.signal, "HttpClient gives each request a signal"),
        );
    for (const address of addresses) policy.checkAddress(host, address);
    let failure: unknown;
    for (const address of addresses) {
      try {
        return await exchange(url, outgoing, pinned(routeTo(url, address), url, address));
      } catch (error) {
        failure = error;
        if (!UNREACHED.test(errorCode(error) ?? "")) break;
      }
    }
    throw failure;
  };
  return new HttpClient(send, clock, policy);
}

/** For addresses that an admin or the operator has set, which are often private. */
export function unguardedSend(network = SYSTEM): SendRequest {
  const routeTo = router(network);
  return (url, outgoing) => exchange(url, outgoing, routeTo(url, hostOf(url)));
}

function router(network: SystemNetwork): (url: URL, host: string) => Dispatcher {
  // Callers set their own deadlines.
  const patient = { headersTimeout: 0, bodyTimeout: 0 };
  const direct = new Agent({ ...patient, connect: network.connect });
  const proxies = new Map<string, Dispatcher>();
  return (url, host) => {
    // A proxy cannot reach this machine, and seldom its neighbours.
    const uri = isPublicHost(host) && network.proxyFor(url.href);
    if (!uri) return direct;
    return getOrCreate(proxies, uri, () => new ProxyAgent({ ...patient, uri }));
  };
}

/** The name still goes in the Host header, from which TLS takes the name to verify. */
function pinned(dispatcher: Dispatcher, url: URL, address: string): Dispatcher {
  const host = isIPv6(address) ? `[${address}]` : address;
  const origin = `${url.protocol}//${host}${url.port && `:${url.port}`}`;
  return dispatcher.compose((dispatch) => (options, handler) => {
    const headers = { ...(options.headers as Record<string, string>), host: url.host };
    return dispatch({ ...options, origin, headers }, handler);
  });
}

async function exchange(
  url: URL,
  outgoing: OutgoingRequest,
  dispatcher: Dispatcher,
): Promise<Response> {
  const { method, headers, body, signal } = outgoing;
  const options = { method, headers, body, signal, dispatcher, redirect: "manual" as const };
  return (await fetch(url, options)) as unknown as Response;
}

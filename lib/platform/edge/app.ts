import { AsyncLocalStorage } from "node:async_hooks";
import type { ObjectState } from "cloudflare:workers";
import { setSkeinResolver, type Skein } from "@/lib/host/current-skein";
import { pageHeaders } from "@/lib/net/server/page-headers";
import { problemResponse } from "@/lib/net/server/problem-response";
import {
  CLIENT_ADDRESS_HEADER,
  clientAddressOf,
  pathProblem,
} from "@/lib/net/server/request-checks";
import { log, logPrintedErrors } from "@/lib/platform/common/console-log";
import { PEER_HEADER, type Assets } from "./env";
import { callRoute, matchRoute } from "./routes";

/** Teams can share an isolate, and with it every module. */
const current = new AsyncLocalStorage<Skein>();
setSkeinResolver(() => current.getStore());
logPrintedErrors((event, fields) => (current.getStore()?.log ?? log)(event, fields));

export interface AppContext {
  skein: Skein;
  proxies: number;
  assets: Assets;
  state: ObjectState;
}

/** Answers with a route or a page, which sees this team's Skein and no other. */
export async function handleRequest(request: Request, deps: AppContext): Promise<Response> {
  const { pathname } = new URL(request.url);
  const fault = pathProblem(pathname);
  if (fault) return problemResponse(fault);

  const headers = new Headers(request.headers);
  const peer = headers.get(PEER_HEADER) ?? "";
  const forwardedFor = headers.get("x-forwarded-for") ?? "";
  headers.set(CLIENT_ADDRESS_HEADER, clientAddressOf(peer, forwardedFor, deps.proxies));
  const security = pageHeaders(pathname) ?? {};
  const { method, signal } = request;
  const passedOn = new Request(request, { headers, signal });

  const given = await current.run(deps.skein, async () => {
    const route = matchRoute(pathname);
    if (route) return callRoute(route, passedOn);
    headers.set("content-security-policy", security["content-security-policy"] ?? "");
    const { default: pages } = await import("built:pages");
    // No page reads a body, which OpenNext would hold whole. Nor does one need the secrets.
    const bodiless = new Request(request.url, { method, headers, signal });
    return pages.fetch(bodiless, { ASSETS: deps.assets }, deps.state);
  });
  const response = new Response(given.body, given);
  for (const [name, value] of Object.entries(security)) response.headers.set(name, value);
  response.headers.set("x-content-type-options", "nosniff");
  return response.status >= 400 && passedOn.body
    ? respondWhileDraining(passedOn.body, response)
    : response;
}

/**
 * Sends a refusal at once, but ends the exchange only when the request has ended. workerd
 * would hang up on a client that is still sending, who would then never read why.
 */
async function respondWhileDraining(unread: ReadableStream, refusal: Response): Promise<Response> {
  const bytes = new Uint8Array(await refusal.arrayBuffer());
  const { readable, writable } = new FixedLengthStream(bytes.length);
  const writer = writable.getWriter();
  void Promise.allSettled([writer.write(bytes), unread.pipeTo(new WritableStream())])
    .then(() => writer.close())
    .catch(() => {});
  return new Response(readable, refusal);
}

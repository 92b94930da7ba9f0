import { beyondLink } from "@/lib/access/policy";
import { faultFields } from "@/lib/domain/fault";
import { MAX_BODY_BYTES, MAX_OPEN_BODY_BYTES } from "@/lib/domain/limits";
import type { Principal } from "@/lib/domain/principal";
import { isProblem, Problem } from "@/lib/domain/problem";
import type { Reader } from "@/lib/domain/shares";
import { currentSkein, type Skein } from "@/lib/host/current";
import { problemResponse } from "@/lib/host/http/problem-response";
import { successOf, type Admits, type Contract, type Input, type Output } from "./contract";
import { readBody, readQuery } from "./input";
import { refuseOtherOrigins } from "./origin";

export interface Exchange {
  skein: Skein;
  request: Request;
}

interface Call<Terms extends Contract, Who = Principal> extends Exchange, Input<Terms> {
  principal: Who;
  /** Sets headers, such as cookies, on the response. */
  answerWith(this: void, headers: Headers): void;
}

export type Handler<Terms extends Contract, Who = Principal> = (
  call: Call<Terms, Who>,
) => Output<Terms> | Promise<Output<Terms>>;

export interface Route {
  (request: Request, context: { params: Promise<object> }): Promise<Response>;
  contract: Contract;
  admits: Admits;
}

/** A route that needs an account or a key. A share link never gets as far as its handler. */
export function route<const Terms extends Contract>(
  contract: Terms,
  handle: Handler<Terms>,
): Route {
  return defineRoute(contract, "team", memberOf, handle);
}

/** A route that also accepts a share link. It must read everything through `SessionReader`. */
export function readRoute<const Terms extends Contract>(
  contract: Terms,
  handle: Handler<Terms, Reader>,
): Route {
  return defineRoute(contract, "links", readerOf, handle);
}

/** A route that anyone may call. */
export function openRoute<const Terms extends Contract>(
  contract: Terms,
  handle: Handler<Terms, null>,
): Route {
  return defineRoute(contract, "anyone", () => Promise.resolve(null), handle);
}

/** Whatever is thrown is answered as a problem document. */
export function defineRoute<Terms extends Contract, Who>(
  contract: Terms,
  admits: Admits,
  identify: (exchange: Exchange) => Promise<Who>,
  handle: Handler<Terms, Who>,
): Route {
  const maxBodyBytes = admits === "anyone" ? MAX_OPEN_BODY_BYTES : MAX_BODY_BYTES;

  async function answer(exchange: Exchange, params: object): Promise<Response> {
    const { skein, request } = exchange;
    refuseOtherOrigins(request, skein.url);
    const principal = await identify(exchange);
    const input = {
      params,
      query: contract.query && readQuery(request, contract.query),
      body: contract.body && (await readBody(request, contract.body, maxBodyBytes)),
    } as Input<Terms>;
    const init: ResponseInit = { status: successOf(contract) };
    const answerWith = (headers: Headers): void => void (init.headers = headers);
    const output: unknown = await handle({ ...exchange, ...input, principal, answerWith });
    if (contract.answer) return Response.json(output, init);
    return init.status === 204 ? new Response(null, init) : (output as Response);
  }

  async function serve(request: Request, context: { params: Promise<object> }): Promise<Response> {
    let skein: Skein | undefined;
    try {
      skein = await currentSkein();
      return uncached(await answer({ skein, request }, await context.params));
    } catch (error) {
      if (isProblem(error)) return problemResponse(error);
      // The path is left out, since it may hold a token.
      const sessionId = sessionIdIn(request);
      const fields = { route: contract.summary, ...(sessionId && { sessionId }) };
      skein?.log("request.failed", { ...fields, ...faultFields(error) });
      const fault = new Problem(500, "Something went wrong on the server. Its log says where.");
      return problemResponse(fault);
    }
  }
  return Object.assign(serve, { contract, admits });
}

export async function readerOf({ skein, request }: Exchange): Promise<Reader> {
  const reader = await skein.links.identify(request.headers);
  if (reader) return reader;
  throw unidentified();
}

export function unidentified(): Problem {
  return new Problem(
    401,
    "Sign in, or send a valid API key or share token as `Authorization: Bearer <key>`.",
  );
}

async function memberOf(exchange: Exchange): Promise<Principal> {
  const reader = await readerOf(exchange);
  if (reader.kind !== "link") return reader;
  // A session out of the link's reach is not found, whatever was asked of it.
  const sessionId = sessionIdIn(exchange.request);
  if (sessionId) await exchange.skein.engine.sessions.get(reader, sessionId);
  throw beyondLink();
}

function sessionIdIn({ url }: Request): string | undefined {
  return /^\/api\/sessions\/([^/]+)/.exec(new URL(url).pathname)?.[1];
}

function uncached(response: Response): Response {
  if (!response.headers.has("cache-control")) response.headers.set("cache-control", "no-store");
  return response;
}

import { forbiddenForLink } from "@/lib/access/policy";
import type { SignedIn } from "@/lib/accounts/account-store";
import { PERSON_HEADER } from "@/lib/api-client/headers";
import { MAX_BODY_BYTES, MAX_ANONYMOUS_BODY_BYTES } from "@/lib/domain/limits";
import type { Person, Principal } from "@/lib/domain/principal";
import type { Reader } from "@/lib/domain/shares";
import { currentSkein, type Skein } from "@/lib/host/current-skein";
import { problemResponse } from "@/lib/net/server/problem-response";
import { errorLogFields } from "@/lib/util/error-log-fields";
import { isProblem, Problem } from "@/lib/util/problem";
import {
  successStatusOf,
  takesIdempotencyKey,
  type RouteAccess,
  type RouteContract,
  type RouteInput,
  type RouteOutput,
} from "./contract";
import { readBody, readIdempotencyKey, readQuery, readTimeZone } from "./input";
import { refuseOtherOrigins } from "./origin";

export interface RequestContext {
  skein: Skein;
  request: Request;
}

interface HandlerContext<Terms extends RouteContract, Who = Principal>
  extends RequestContext, RouteInput<Terms> {
  principal: Who;
  /** With an idempotency key, an id that is the same at each try, for what the request makes. */
  requestId?: string;
  /** Sets headers, such as cookies, on the response. */
  setHeaders(this: void, headers: Headers): void;
  /** Sets the cookie of a new sign-in, and gives its person. */
  signIn(this: void, signedIn: SignedIn): Person;
}

export type RouteHandler<Terms extends RouteContract, Who = Principal> = (
  call: HandlerContext<Terms, Who>,
) => RouteOutput<Terms> | Promise<RouteOutput<Terms>>;

export interface ApiRoute<Terms extends RouteContract = RouteContract> {
  (request: Request, context: { params: Promise<object> }): Promise<Response>;
  contract: Terms;
  admits: RouteAccess;
}

/** A route that needs an account or a key. A share link never gets as far as its handler. */
export function route<const Terms extends RouteContract>(
  contract: Terms,
  handle: RouteHandler<Terms>,
): ApiRoute<Terms> {
  return defineRoute(contract, "team", identifyMember, handle);
}

/** A route that also accepts a share link. It must read everything through `SessionReader`. */
export function readRoute<const Terms extends RouteContract>(
  contract: Terms,
  handle: RouteHandler<Terms, Reader>,
): ApiRoute<Terms> {
  return defineRoute(contract, "links", identifyReader, handle);
}

/** A route that anyone may call. */
export function publicRoute<const Terms extends RouteContract>(
  contract: Terms,
  handle: RouteHandler<Terms, null>,
): ApiRoute<Terms> {
  return defineRoute(contract, "anyone", () => Promise.resolve(null), handle);
}

/** Whatever is thrown is answered as a problem document. */
export function defineRoute<Terms extends RouteContract, Who extends Reader | null>(
  contract: Terms,
  admits: RouteAccess,
  identify: (requestContext: RequestContext) => Promise<Who>,
  handle: RouteHandler<Terms, Who>,
): ApiRoute<Terms> {
  const maxBodyBytes = admits === "anyone" ? MAX_ANONYMOUS_BODY_BYTES : MAX_BODY_BYTES;

  async function answer(requestContext: RequestContext, params: object): Promise<Response> {
    const { skein, request } = requestContext;
    refuseOtherOrigins(request, skein.url);
    const principal = await identify(requestContext);
    const input = {
      params,
      query: contract.query && readQuery(request, contract.query),
      body: contract.body && (await readBody(request, contract.body, maxBodyBytes)),
    } as RouteInput<Terms>;
    const init: ResponseInit = { status: successStatusOf(contract) };
    const setHeaders = (headers: Headers): void => void (init.headers = headers);
    const signIn = ({ person, headers }: SignedIn): Person => {
      setHeaders(headers);
      return person;
    };
    const call = { ...requestContext, ...input, principal, setHeaders, signIn };
    const key = takesIdempotencyKey(contract, admits) ? readIdempotencyKey(request) : undefined;
    if (key !== undefined && principal) {
      const json = await skein.keyedRequests.answer(principal, {
        key,
        content: JSON.stringify([contract.summary, input]),
        isResumable: contract.resumable ?? false,
        work: async (requestId) => JSON.stringify(await handle({ ...call, requestId })),
      });
      return new Response(json, { ...init, headers: { "content-type": "application/json" } });
    }
    const output: unknown = await handle(call);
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
      skein?.log("request.failed", { ...fields, ...errorLogFields(error) });
      const fault = new Problem(500, "Something went wrong on the server. Its log says where.");
      return problemResponse(fault);
    }
  }
  return Object.assign(serve, { contract, admits });
}

export async function identifyReader({ skein, request }: RequestContext): Promise<Reader> {
  const reader = await skein.shareTokens.identify(request.headers);
  // All tabs share one cookie, which may have become someone else's since this page was drawn.
  const expectedId = request.headers.get(PERSON_HEADER);
  if (expectedId !== null && reader?.id !== expectedId) {
    throw new Problem(401, "You are signed out. Sign in again.");
  }
  if (reader) return reader;
  throw unauthenticated();
}

export function unauthenticated(): Problem {
  return new Problem(
    401,
    "Sign in, or send a valid API key or share token as `Authorization: Bearer <key>`.",
  );
}

async function identifyMember(requestContext: RequestContext): Promise<Principal> {
  const reader = await identifyReader(requestContext);
  if (reader.kind !== "link") {
    const timeZone = readTimeZone(requestContext.request);
    return timeZone ? { ...reader, timeZone } : reader;
  }
  // A session out of the link's reach is not found, whatever was asked of it.
  const sessionId = sessionIdIn(requestContext.request);
  if (sessionId) await requestContext.skein.sessions.get(reader, sessionId);
  throw forbiddenForLink();
}

function sessionIdIn({ url }: Request): string | undefined {
  return /^\/api\/sessions\/([^/]+)/.exec(new URL(url).pathname)?.[1];
}

function uncached(response: Response): Response {
  if (!response.headers.has("cache-control")) response.headers.set("cache-control", "no-store");
  return response;
}

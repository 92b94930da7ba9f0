import { beyondLink } from "@/lib/access/policy";
import { faultFields } from "@/lib/domain/fault";
import type { Principal } from "@/lib/domain/principal";
import { isProblem, Problem } from "@/lib/domain/problem";
import type { Reader } from "@/lib/domain/shares";
import { currentSkein, type Skein } from "@/lib/host/current";
import { refuseOtherOrigins } from "./origin";
import { problemResponse } from "./problem-response";

interface OpenCall<Params> {
  skein: Skein;
  request: Request;
  params: Params;
}

export interface Call<Params, Who = Principal> extends OpenCall<Params> {
  principal: Who;
}

export type Handler<Input> = (call: Input) => Response | Promise<Response>;

export type RouteHandler<Params> = (
  request: Request,
  context: { params: Promise<Params> },
) => Promise<Response>;

/** A route that needs an account or a key. A share link never gets as far as its handler. */
export function route<Params = object>(handle: Handler<Call<Params>>): RouteHandler<Params> {
  return readRoute<Params>(async ({ principal, ...call }) => {
    if (principal.kind !== "link") return handle({ ...call, principal });
    // A session out of the link's reach is not found, whatever was asked of it.
    const sessionId = /^\/api\/sessions\/([^/]+)/.exec(new URL(call.request.url).pathname)?.[1];
    if (sessionId) await call.skein.engine.sessions.get(principal, sessionId);
    throw beyondLink();
  });
}

/** A route that takes a share link too. All that it answers must come through `Reading`. */
export function readRoute<Params = object>(
  handle: Handler<Call<Params, Reader>>,
): RouteHandler<Params> {
  return openRoute<Params>(async (call) => {
    const principal = await call.skein.links.identify(call.request.headers);
    if (principal) return handle({ ...call, principal });
    throw new Problem(
      401,
      "Sign in, or send a valid API key or share token as `Authorization: Bearer <key>`.",
    );
  });
}

/** A route that anyone may call. Whatever it throws is answered as a problem document. */
export function openRoute<Params = object>(
  handle: Handler<OpenCall<Params>>,
): RouteHandler<Params> {
  return async (request, context) => {
    let skein: Skein | undefined;
    try {
      skein = await currentSkein();
      refuseOtherOrigins(request, skein.url);
      return uncached(await handle({ skein, request, params: await context.params }));
    } catch (error) {
      if (isProblem(error)) return uncached(problemResponse(error));
      skein?.log("request.failed", { method: request.method, ...faultFields(error) });
      const fault = new Problem(500, "Something went wrong on the server. Its log says where.");
      return uncached(problemResponse(fault));
    }
  };
}

function uncached(response: Response): Response {
  if (!response.headers.has("cache-control")) response.headers.set("cache-control", "no-store");
  return response;
}

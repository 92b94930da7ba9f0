import { faultFields } from "@/lib/domain/fault";
import type { Principal } from "@/lib/domain/principal";
import { isProblem, Problem } from "@/lib/domain/problem";
import { currentSkein, type Skein } from "@/lib/host/current";
import { refuseOtherOrigins } from "./origin";
import { problemResponse } from "./problem-response";

interface OpenCall<Params> {
  skein: Skein;
  request: Request;
  params: Params;
}

export interface Call<Params> extends OpenCall<Params> {
  principal: Principal;
}

type Handler<Input> = (call: Input) => Response | Promise<Response>;

export type RouteHandler<Params> = (
  request: Request,
  context: { params: Promise<Params> },
) => Promise<Response>;

/** A route that needs an account or a key. */
export function route<Params = object>(handle: Handler<Call<Params>>): RouteHandler<Params> {
  return openRoute<Params>(async (call) => {
    const principal = await call.skein.accounts.identify(call.request.headers);
    if (principal) return handle({ ...call, principal });
    throw new Problem(401, "Sign in, or send a valid API key as `Authorization: Bearer <key>`.");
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

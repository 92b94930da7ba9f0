import { problemResponse } from "@/lib/net/server/problem-response";
import { log } from "@/lib/platform/common/console-log";
import { errorLogFields } from "@/lib/util/error-log-fields";
import { getOrCreate } from "@/lib/util/maps";
import { isProblem, errorMessage, Problem } from "@/lib/util/problem";
import { serveAsset } from "./assets";
import { PEER_HEADER, type Env } from "./env";
import { LOCAL_TEAM, TeamRegistry } from "./team-registry";

export { Team } from "./team";

type Incoming = Request & { cf?: { clientIp?: string } };

/** Reading the list costs more than passing a request on does. */
const lists = new WeakMap<Env, TeamRegistry>();

function registryFor(env: Env): TeamRegistry {
  return getOrCreate(lists, env, () => new TeamRegistry(env));
}

/** Passes each request to the object of its host's team. An unlisted host reaches no object. */
export default {
  async fetch(request: Incoming, env: Env): Promise<Response> {
    try {
      return await forwardToTeam(request, env);
    } catch (error) {
      if (isProblem(error)) return problemResponse(error);
      // Such as an object that was ended with this request in it.
      log("team.failed", { host: new URL(request.url).hostname, ...errorLogFields(error) });
      return problemResponse(new Problem(503, "The team's server did not answer. Try again."));
    }
  },
};

async function forwardToTeam(request: Incoming, env: Env): Promise<Response> {
  const team = registryFor(env).nameForHost(new URL(request.url).hostname);
  const asset = await serveAsset(request, env.ASSETS);
  if (asset) return asset;
  const headers = new Headers(request.headers);
  // Local workerd reports the client's address here, not in the header.
  if (request.cf?.clientIp) headers.set(PEER_HEADER, request.cf.clientIp);
  return env.TEAMS.getByName(team).fetch(new Request(request, { headers, signal: request.signal }));
}

/** What `npm run edge` asks over a private socket. Nothing leads here in a deployment. */
export const launcher = {
  async fetch(request: Request, env: Env): Promise<Response> {
    if (new URL(request.url).pathname === "/start") {
      return env.TEAMS.getByName(LOCAL_TEAM)
        .start()
        .then(
          (started) => Response.json(started),
          (error: unknown) => problemResponse(new Problem(500, errorMessage(error))),
        );
    }
    await Promise.all(registryFor(env).names.map((name) => env.TEAMS.getByName(name).stop()));
    return Response.json({});
  },
};

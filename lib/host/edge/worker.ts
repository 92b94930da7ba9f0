import { isProblem, messageOf, Problem } from "@/lib/domain/problem";
import { problemResponse } from "../problem-response";
import { assetAt } from "./assets";
import { PEER_HEADER, type Env } from "./env";
import { LOCAL_TEAM, Teams } from "./teams";

export { Team } from "./team";

/** Reading the list costs more than passing a request on does. */
const lists = new WeakMap<Env, Teams>();

function teamsIn(env: Env): Teams {
  if (!lists.has(env)) lists.set(env, new Teams(env));
  return lists.get(env)!;
}

/** Passes each request to the object of its host's team. An unlisted host reaches no object. */
export default {
  async fetch(request: Request & { cf?: { clientIp?: string } }, env: Env): Promise<Response> {
    let team: string;
    try {
      team = teamsIn(env).at(new URL(request.url).hostname);
    } catch (error) {
      if (isProblem(error)) return problemResponse(error);
      throw error;
    }
    const asset = await assetAt(request, env.ASSETS);
    if (asset) return asset;
    const headers = new Headers(request.headers);
    // Local workerd tells of the peer in its own way.
    if (request.cf?.clientIp) headers.set(PEER_HEADER, request.cf.clientIp);
    return env.TEAMS.getByName(team).fetch(
      new Request(request, { headers, signal: request.signal }),
    );
  },
};

/** What `npm run edge` asks over a private socket. Nothing leads here in a deployment. */
export const launcher = {
  async fetch(request: Request, env: Env): Promise<Response> {
    if (new URL(request.url).pathname === "/start") {
      return env.TEAMS.getByName(LOCAL_TEAM)
        .start()
        .then(
          (started) => Response.json(started),
          (error: unknown) => problemResponse(new Problem(500, messageOf(error))),
        );
    }
    await Promise.all(teamsIn(env).names.map((name) => env.TEAMS.getByName(name).stop()));
    return Response.json({});
  },
};

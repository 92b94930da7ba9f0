// The app's own route handlers are called directly. Through OpenNext, any request's body would be
// read whole before its sender is known, and an answer would pile up for a reader who is slow.
import modules from "built:routes";
import { problemResponse } from "@/lib/net/server/problem-response";
import { methodNotAllowed } from "@/lib/net/server/request-checks";
import { required } from "@/lib/util/assert";

type Params = Record<string, string | string[] | undefined>;
type Handler = (request: Request, context: { params: Promise<Params> }) => Promise<Response>;

export interface RouteMatch {
  folder: string;
  params: Params;
}

const METHODS = ["DELETE", "GET", "PATCH", "POST", "PUT"];

/** As in Next, a name comes before `[one]` segment, and that before `[[...any]]`. */
const patterns = Object.keys(modules)
  .toSorted((a, b) => (rankOf(a) < rankOf(b) ? -1 : 1))
  .map((folder) => ({ folder, pattern: patternOf(folder) }));

function rankOf(folder: string): string {
  return folder.replaceAll("[", "~");
}

function patternOf(folder: string): RegExp {
  const segments = folder
    .split("/")
    .slice(1)
    .map((segment) => {
      const name = segment.replaceAll(/[[\].]/g, "");
      if (segment.startsWith("[[...")) return `(?<${name}>(?:/[^/]+)*)`;
      return segment.startsWith("[") ? `/(?<${name}>[^/]+)` : `/${segment.replaceAll(".", "\\.")}`;
    });
  return new RegExp(`^${segments.join("")}$`);
}

export function matchRoute(path: string): RouteMatch | undefined {
  for (const { folder, pattern } of patterns) {
    const match = pattern.exec(path);
    if (!match) continue;
    const params = Object.entries(match.groups ?? {}).map(([name, text]) => [
      name,
      folder.includes(`...${name}]`)
        ? text.split("/").slice(1).map(decodeURIComponent)
        : decodeURIComponent(text),
    ]);
    return { folder, params: Object.fromEntries(params) as Params };
  }
  return undefined;
}

export async function callRoute(
  { folder, params }: RouteMatch,
  request: Request,
): Promise<Response> {
  const handlers = await required(modules[folder], "only a built route is matched")();
  const methods = METHODS.filter((method) => method in handlers);
  if (request.method === "OPTIONS") {
    const allow = [...methods, "OPTIONS", ...(methods.includes("GET") ? ["HEAD"] : [])];
    return new Response(null, { status: 204, headers: { allow: allow.toSorted().join(", ") } });
  }
  const method = request.method === "HEAD" ? "GET" : request.method;
  if (!methods.includes(method)) return problemResponse(methodNotAllowed(request.method));
  return (handlers[method] as Handler)(request, { params: Promise.resolve(params) });
}

import { readdirSync } from "node:fs";
import { posix, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { ApiRoute } from "@/app/api/_http/handler";

export interface FoundRoute {
  /** From the repository's root. */
  file: string;
  method: string;
  /** Below /api, such as `/sessions/{id}`. */
  path: string;
  route: ApiRoute;
}

const API_FOLDER = "app/api";

/** Every route in order of its path, but for the one that refuses unknown paths. */
export async function findRoutes(): Promise<FoundRoute[]> {
  const names = readdirSync(API_FOLDER, { recursive: true, encoding: "utf8" }).filter(
    (name) => posix.basename(name) === "route.ts" && !name.includes("...unknown"),
  );
  const found: FoundRoute[] = [];
  for (const name of names) {
    const file = `${API_FOLDER}/${name}`;
    const path = `/${posix.dirname(name)}`.replaceAll("[", "{").replaceAll("]", "}");
    const methods = (await import(pathToFileURL(resolve(file)).href)) as Record<string, ApiRoute>;
    for (const [method, route] of Object.entries(methods))
      found.push({ file, method, path, route });
  }
  return found.toSorted((a, b) => (`${a.path} ${a.method}` < `${b.path} ${b.method}` ? -1 : 1));
}

/** The name that callers know a route by, such as `GET /sessions/{id}`. */
export function endpointOf({ method, path }: FoundRoute): string {
  return `${method} ${path}`;
}

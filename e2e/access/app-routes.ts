import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ROOT } from "../support/process";
import type { TestServer } from "../support/server";

/** Next answers these by itself, from a route's other methods. */
const DERIVED_METHODS = ["HEAD", "OPTIONS"];

/** Puts values in place of a pattern's `[segments]`. An optional one without a value is left out. */
export function fill(pattern: string, values: Record<string, string | undefined>) {
  return pattern.replace(/\/\[+(?:\.\.\.)?(\w+)\]+/g, (segment, name: string) => {
    const value = values[name] ?? (segment.startsWith("/[[") ? undefined : "unknown");
    return value === undefined ? "" : `/${value}`;
  });
}

/** Every page and route under app/, such as `GET /api/sessions/[id]`. The server names the methods. */
export async function appRoutes(server: TestServer) {
  const files = readdirSync(join(ROOT, "app"), { recursive: true, encoding: "utf8" }).filter(
    (file) => /^(route|page)\.\w+$/.test(basename(file)),
  );
  const routes = await Promise.all(
    files.map(async (file) => {
      const segments = dirname(file).split("/");
      const pattern = `/${segments.filter((name) => !/^(\.|\(.*\))$/.test(name)).join("/")}`;
      if (basename(file).startsWith("page")) return [`GET ${pattern}`];
      const { headers } = await server.request(fill(pattern, {}), { method: "OPTIONS" });
      const methods = headers.get("allow")!.split(", ");
      return methods
        .filter((name) => !DERIVED_METHODS.includes(name))
        .map((name) => `${name} ${pattern}`);
    }),
  );
  return routes.flat().toSorted();
}

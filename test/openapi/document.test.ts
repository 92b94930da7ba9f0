import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generateFiles } from "@/scripts/openapi/generate";
import { findRoutes } from "@/scripts/openapi/routes";

const routes = await findRoutes();

test("the OpenAPI document and the index of routes are current (`npm run openapi` rewrites them)", () => {
  for (const [path, text] of Object.entries(generateFiles(routes))) {
    expect(readFileSync(path, "utf8"), path).toBe(text);
  }
}, 120_000);

test("each contract names its path's segments, and has a summary of its own", () => {
  for (const { path, route } of routes) {
    expect(Object.keys(route.contract.params ?? {}), path).toEqual(path.match(/(?<=\{)\w+/g) ?? []);
  }
  const summaries = routes.map(({ route }) => route.contract.summary);
  expect(summaries).toEqual([...new Set(summaries)]);
});

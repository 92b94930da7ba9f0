import { expect, test } from "vitest";
import type { ApiRoute } from "@/app/api/_http/handler";
import { openApiDocument } from "./document";

const modules = import.meta.glob<Record<string, ApiRoute>>("../../app/api/**/route.ts", {
  eager: true,
});
const files = Object.entries(modules)
  .filter(([file]) => !file.includes("...unknown"))
  .map(([file, methods]) => [file.replace("../../app", ""), methods] as const);

test("the served OpenAPI document is what the routes say (`npm run openapi` rewrites it)", async () => {
  const document = openApiDocument(Object.fromEntries(files));
  await expect(`${JSON.stringify(document, null, 2)}\n`).toMatchFileSnapshot(
    "../../app/api/openapi.json/document.json",
  );
}, 60_000);

test("each contract names its path's segments, and has a summary of its own", () => {
  const summaries = files.flatMap(([file, methods]) =>
    Object.values(methods).map(({ contract }) => {
      expect(Object.keys(contract.params ?? {}), file).toEqual(file.match(/(?<=\[)\w+/g) ?? []);
      return contract.summary;
    }),
  );
  expect(summaries).toEqual([...new Set(summaries)]);
});

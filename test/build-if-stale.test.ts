import * as fs from "node:fs";
import { join, relative } from "node:path";
import { expect, test, vi } from "vitest";
import { ROOT, tempFolder } from "@/e2e/support/process";
import { buildIfStale } from "@/scripts/build-if-stale.js";

function project() {
  const folder = tempFolder();
  const sources = join(folder, "sources");
  fs.mkdirSync(join(sources, "deep"), { recursive: true });
  const at = (name) => join(sources, "deep", name);
  fs.writeFileSync(at("page.ts"), "first");
  /** Whether it had to build. */
  async function prepare(build = vi.fn(async () => {})) {
    await buildIfStale(relative(ROOT, join(folder, "stamp")), [relative(ROOT, sources)], build);
    return build.mock.calls.length > 0;
  }
  return { at, prepare };
}

test.each([
  ["a source changes", true, (at) => fs.writeFileSync(at("page.ts"), "other")],
  ["a source is renamed", true, (at) => fs.renameSync(at("page.ts"), at("route.ts"))],
  ["a source is removed", true, (at) => fs.rmSync(at("page.ts"))],
  ["a source is only touched", false, (at) => fs.utimesSync(at("page.ts"), 1, 1)],
  ["a test is added", false, (at) => fs.writeFileSync(at("page.test.ts"), "")],
])("when %s, building again is %s", async (_, builds, change) => {
  const { at, prepare } = project();
  expect(await prepare()).toBe(true);
  change(at);
  expect(await prepare()).toBe(builds);
});

test("a build that failed is made again, even if the change that broke it is undone", async () => {
  const { at, prepare } = project();
  await prepare();
  fs.writeFileSync(at("page.ts"), "broken");
  await expect(prepare(vi.fn(() => Promise.reject(new Error("failed"))))).rejects.toThrow("failed");
  fs.writeFileSync(at("page.ts"), "first");
  expect(await prepare()).toBe(true);
});

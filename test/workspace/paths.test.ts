import { beforeAll, expect, test } from "vitest";
import { bundleCommand } from "@/scripts/build.js";
import { startWorkspace } from "./support";

beforeAll(bundleCommand, 60_000);

test("the paths in answers and errors work from the working directory", async () => {
  const { sh, text, invoke, put } = await startWorkspace();
  put({ "pkg/a.py": "one", "pkg/raw": new Uint8Array([0xff, 0]) });
  await sh("cd pkg");
  const edit = { old_text: "one", new_text: "two" };
  expect(await invoke("edit_file", { path: "a.py", ...edit })).toMatchObject({
    text: expect.stringMatching(/^Changed a\.py:/),
    notes: { change: { path: "pkg/a.py" } },
  });
  expect(await text("edit_file", { path: "raw", ...edit })).toMatch(/^"raw" is not UTF-8/);
  expect(await text("write_file", { path: "raw", content: "" })).toBe("Replaced raw.");
  expect(await text("write_file", { path: "../b", content: "" })).toMatch(
    /^Created \/workspace\/b:/,
  );
  expect(await text("read_file", { path: "c.py" })).toBe('"c.py" does not exist.');
  expect(await text("list_files", { path: "../d" })).toBe('"/workspace/d" does not exist.');
});

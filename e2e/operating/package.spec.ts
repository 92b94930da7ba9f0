import * as fs from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "@playwright/test";
import { serveVendor } from "../../test/models/vendors/server";
import { composer } from "../support/browser";
import { docxOf, japanesePdf, xlsxOf, zipOf } from "../support/documents";
import { startFanOut } from "../support/fan-out";
import { PNG } from "../support/files";
import { startGitHost } from "../support/git-host";
import { startModel } from "../support/model";
import { endProcesses, ROOT, succeed, tempFolder } from "../support/process";
import { ADMIN, startServer } from "../support/server";
import { referenceServer } from "../support/web";
import { obedient, shell, workingChat } from "../support/working-chat";

const MAX_INSTALLED_BYTES = 260_000_000;

const folder = tempFolder();
const command = join(folder, "node_modules/.bin/skein");
const installed = join(folder, "node_modules/skein");
let asInstalled: ReturnType<typeof filesIn>;

function filesIn(root: string) {
  return fs
    .readdirSync(root, { recursive: true, withFileTypes: true })
    .map(({ parentPath, name }) => join(parentPath, name))
    .map((path) => ({ path, stats: fs.lstatSync(path) }))
    .map(({ path, stats }) => ({
      path,
      isFile: stats.isFile(),
      bytes: stats.blocks * 512,
      at: stats.mtimeMs,
    }));
}

test.describe.configure({ mode: "serial" });

test.beforeAll(async () => {
  test.setTimeout(300_000);
  const packed = await succeed(["npm", "pack", "--pack-destination", folder], { cwd: ROOT });
  fs.writeFileSync(join(folder, "package.json"), "{}");
  const tarball = `./${packed.trim().split("\n").at(-1)}`;
  await succeed(["npm", "install", "--prefer-offline", "--no-audit", "--no-fund", tarball], {
    cwd: folder,
  });
  asInstalled = filesIn(join(folder, "node_modules"));
});

test.afterEach(async () => {
  await endProcesses();
  const stamps = (files: typeof asInstalled) => files.map(({ path, at }) => `${path} ${at}`);
  expect(stamps(filesIn(join(folder, "node_modules"))), "wrote into its own folder").toEqual(
    stamps(asInstalled),
  );
});

test("the package is small, suits any machine, and holds nothing of this one", () => {
  expect(asInstalled.reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThan(MAX_INSTALLED_BYTES);

  const { dependencies } = JSON.parse(fs.readFileSync(join(installed, "package.json"), "utf8"));
  expect(Object.keys(dependencies), "Anything else is bundled.").toEqual([
    "@duckdb/node-api",
    "@libsql/client",
    "libsql",
    "sharp",
  ]);

  const own = filesIn(join(installed, "dist")).filter(({ isFile }) => isFile);
  const names = own.map(({ path }) => relative(installed, path));
  expect(names.filter((name) => /\.(node|so[.\d]*|db)$|\/(\.env[^/]*|secret)$/.test(name))).toEqual(
    [],
  );

  const built = (name: string) => JSON.parse(fs.readFileSync(join(ROOT, ".next", name), "utf8"));
  const traces: string[] = [
    `"${ROOT}"`,
    `${ROOT}/node_modules`,
    ...Object.values<string>(built("prerender-manifest.json").preview),
    built("server/server-reference-manifest.json").encryptionKey,
  ];
  const telling = own.filter(({ path }) => {
    const content = fs.readFileSync(path);
    return traces.some((trace) => content.includes(trace));
  });
  expect(telling).toEqual([]);

  const manual = (root: string) =>
    fs
      .readdirSync(join(root, "docs"), { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".md"))
      .toSorted();
  expect(manual(installed)).toEqual(manual(ROOT));

  const notices = fs.readFileSync(join(installed, "dist/release/THIRD-PARTY-NOTICES.txt"), "utf8");
  expect(notices).toContain(fs.readFileSync(join(ROOT, "node_modules/zod/LICENSE"), "utf8").trim());
});

test("installed, `skein run` and `skein serve` each carry out a delegation", async ({ page }) => {
  const model = await startFanOut(["north", "south"]);
  model.held.open();
  const answer = await succeed([command, "run", "Survey both"], { env: model.env });
  expect(answer).toBe("Results: found-north found-south\n");

  const server = await startServer({ command: [command, "serve"], env: model.env });
  await page.request.post(`${server.url}/api/setup`, { data: server.setupBody });
  const { id } = await server.json("/api/sessions", { body: {} });
  await page.goto(`${server.url}/s/${id}`);
  await composer(page).fill("Survey both");
  await page.keyboard.press("Enter");
  await expect(page.getByText(answer.trim())).toBeVisible();
  await expect(page.getByText(ADMIN.name).first()).toBeVisible();
  expect((await server.request("/recipes/meeting-actions.yaml")).status).toBe(200);
  await model.close();
});

test("installed, it finds every worker and every package that it loads on first use", async () => {
  const model = await startModel(obedient);
  const dataDir = tempFolder();
  const everything = {
    command: process.execPath,
    args: [referenceServer("everything")],
    trusted: true,
  };
  fs.writeFileSync(join(dataDir, "skein.json"), JSON.stringify({ mcpServers: { everything } }));
  const git = await startGitHost();
  const env = { ...model.env, SKEIN_ALLOW_PRIVATE: "127.0.0.1", NODE_EXTRA_CA_CERTS: git.certFile };
  const server = await startServer({ command: [command, "serve"], dataDir, env });

  const upload = (name: string, body: Uint8Array) =>
    server.json(`/api/uploads?name=${name}`, { body: new Uint8Array(body) });
  expect(await upload("a.pdf", japanesePdf())).toMatchObject({ hasText: true });
  expect(await upload("a.docx", await docxOf("A line"))).toMatchObject({ hasText: true });
  expect(await upload("a.xlsx", await xlsxOf({ Sheet: [[1]] }))).toMatchObject({ hasText: true });
  expect(await upload("a.zip", await zipOf({ "a.txt": "a" }))).toMatchObject({ files: 1 });
  expect(await upload("a.png", PNG)).toMatchObject({ kind: "image" });
  const url = `https://127.0.0.1:${git.port}/tool.git`;
  expect(await server.json("/api/uploads/git", { body: { url } })).toMatchObject({ files: 1 });
  git.close();
  for (const protocol of ["responses", "anthropic", "google"] as const) {
    const vendor = await serveVendor(protocol, () => ({ text: "Hello." }));
    const body = { protocol, baseUrl: vendor.baseUrl, model: vendor.model, apiKey: "a-key" };
    await server.json("/api/models/other/test", { body });
    expect(vendor.requests, protocol).not.toEqual([]);
    vendor.close();
  }
  const recipe = "title: Greeting\ndescription: Greets\nprompt: Greet {{ 6 * 7 }} people";
  expect(await server.json("/api/recipes", { body: recipe })).toMatchObject({ title: "Greeting" });

  await expect
    .poll(async () => (await server.json("/api/tools")).mcpServers[0].tools?.length)
    .toBeGreaterThan(0);
  const chat = await workingChat(server);
  await chat.run(
    shell(`echo 'sum: 12' | yq .sum | awk '{ print $1 * 2 }'`),
    ["workflow", { script: "return 6 * 7" }],
    ["query", { sql: "SELECT 1.25 AS amount", output: "a.xlsx" }],
    ["query", { sql: "SELECT amount * 3 FROM 'a.xlsx'" }],
    ["mcp__everything__echo", { message: "through MCP" }],
  );
  const answers = model.requests.at(-1)!.messages.filter(({ role }) => role === "tool");
  expect(answers.map(({ content }) => content)).toEqual(
    ["24", "42", "Wrote 1 row", "3.75", "Echo: through MCP"].map((text) =>
      expect.stringContaining(text),
    ),
  );
  expect(
    server.output
      .trim()
      .split("\n")
      .filter((line) => /warning|cannot/i.test(line)),
  ).toEqual([]);
  await model.close();
});

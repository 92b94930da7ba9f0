// The parts that the edge has in place of Node's threads, disk and sockets, through the API.
import { randomBytes } from "node:crypto";
import { MAX_STREAMS_PER_READER } from "../../lib/domain/limits";
import { expect, test } from "../support/browser";
import { docxOf, japanesePdf, pdfOf, xlsxOf, zipOf } from "../support/documents";
import { PNG } from "../support/files";
import { expectProblem } from "../support/problem";
import { bearer } from "../support/server";
import { rests } from "../support/waiting";
import { startEverything, startSite } from "../support/web";
import { obedient, shell, workingChat } from "../support/working-chat";

test.use({ serverEnv: { SKEIN_ALLOW_PRIVATE: "127.0.0.1" } });
test.beforeEach(({ skein }) => skein.play(obedient));

test("documents, archives, images and a file of many rows are read and kept", async ({
  skein: { server, play },
}) => {
  const big = randomBytes(4_500_000);
  const files = {
    "a.pdf": pdfOf(["Portable words"]),
    "b.docx": await docxOf("Written words"),
    "c.xlsx": await xlsxOf({ Costs: [["Counted words", 7]] }),
    "d.csv": Buffer.from("\ufeffWide words", "utf16le"),
    "e.zip": await zipOf({ "in/one.txt": "Packed words", "two.txt": "" }),
    "f.png": PNG,
    "g.bin": big,
    "h.pdf": japanesePdf(),
  };
  const uploads = await Promise.all(
    Object.entries(files).map(([name, body]) => server.json(`/api/uploads?name=${name}`, { body })),
  );
  expect(uploads[5]).toMatchObject({ kind: "image" });
  const chat = await workingChat(server);
  const attachments = uploads.map(({ id }) => id);
  play(() => "Thanks.");
  await server.json(`${chat.path}/messages`, { body: { text: "Here.", attachments } });
  await rests(server, chat.id);
  play(obedient);
  const documents = ["a.pdf", "b.docx", "c.xlsx", "d.csv", "h.pdf"];
  await chat.run(
    ...documents.map((path) => ["save_text", { path, output: `${path}.txt` }]),
    shell("mkdir kept; mv ?.* e kept"),
  );

  const read = async (path: string, more = "") =>
    Buffer.from(
      await (await server.api(`${chat.path}/files/content?path=kept/${path}${more}`)).arrayBuffer(),
    );
  const texts = ["a.pdf.txt", "b.docx.txt", "c.xlsx.txt", "d.csv.txt", "e/in/one.txt"];
  for (const path of texts) expect((await read(path)).toString(), path).toMatch(/^[^{]*\w+ words/);
  expect((await read("h.pdf.txt")).toString()).toContain("日本");
  expect((await read("g.bin")).equals(big)).toBe(true);
  expect((await read("g.bin", "&bytes=1000001")).equals(big.subarray(0, 1_000_001))).toBe(true);
});

test("the shell works on the workspace, and neither it nor a script can run for ever", async ({
  skein: { server, model },
}) => {
  const chat = await workingChat(server);
  await chat.run(
    shell(
      "mkdir -p a/b a0; echo é > a/b/日.txt; echo x > a0/x; cp -r a c; mv a d; rm -r c/b; find . | sort; cat d/b/*",
    ),
    shell("echo 1 > d/b/日.txt/under; mv d d/b"),
    ["shell", { command: "sleep 100", timeout: 1 }],
    shell("while true; do :; done"),
    ["workflow", { script: "for (;;);" }],
    ["workflow", { script: "const all = []; for (;;) all.push('x'.repeat(1e6) + all.length);" }],
    ["workflow", { script: "const down = () => down() + 1; return down();" }],
    ["workflow", { script: "return 6 * 7;" }],
  );
  expect(model.requests.at(-1)!.toolAnswers).toEqual([
    ".\n./a0\n./a0/x\n./c\n./d\n./d/b\n./d/b/日.txt\né",
    expect.stringContaining("ENOTDIR"),
    expect.stringContaining("past its 1 s"),
    expect.stringMatching(/too many|limit/),
    expect.stringContaining("steps of computing"),
    expect.stringContaining("MB of memory"),
    expect.stringMatching(/stack/i),
    expect.stringContaining("42"),
  ]);
});

test("a template that runs out of memory is refused, and the next one is read", async ({
  skein: { server },
}) => {
  const check = (prompt: string) =>
    server.api("/api/recipes/check", {
      body: { title: "A", description: "A", prompt },
    });
  await expectProblem(check('{% set n = 9999 %}{{ "x" * n * n }}'), 400, /more memory/);
  expect((await check("{{ 6 * 7 }}")).status).toBe(200);
});

test("pages are fetched and MCP tools called, but not at a local name", async ({
  page,
  skein: { server, model },
}) => {
  const hosts: unknown[] = [];
  const site = await startSite(({ headers }, response) => {
    hosts.push(headers.host);
    response.setHeader("content-type", "text/html").end('<p>See <a href="/next">more</a>');
  });
  const everything = await startEverything();
  await server.json("/api/tools/mcp/demo", { method: "PUT", body: { url: everything.url } });
  await expect
    .poll(() => server.json("/api/tools"))
    .toMatchObject({ mcpServers: [{ status: "ready" }] });

  const chat = await workingChat(server);
  await server.api(`${chat.path}/approvals`, { method: "PATCH", body: { mode: "automatic" } });
  await chat.run(
    ["web_fetch", { url: site.url }],
    ["web_fetch", { url: `http://localhost:${site.port}` }],
    ["mcp__demo__echo", { message: "Hello" }],
  );
  expect(model.requests.at(-1)!.toolAnswers).toEqual([
    `See [more](${site.url}/next)`,
    expect.stringContaining("localhost is not a public address"),
    expect.stringContaining("Echo: Hello"),
  ]);
  expect(hosts).toEqual([`127.0.0.1:${site.port}`]);

  await page.goto("/settings/tools");
  await expect(page.getByRole("list", { name: "MCP servers" })).toContainText("demo");
  await expect(page.getByRole("main")).not.toContainText("skein.json");
  site.close();
  await everything.kill("SIGKILL");
});

test("viewers who leave give their places back", async ({ skein: { server } }) => {
  const chat = await workingChat(server);
  const { token } = await server.json(`${chat.path}/shares`, { body: { audience: "public" } });
  const leaving = new AbortController();
  const watch = (signal?: AbortSignal) =>
    server.request(`${chat.path}/events`, {
      headers: bearer(token),
      signal,
    });
  await Promise.all(Array.from({ length: MAX_STREAMS_PER_READER }, () => watch(leaving.signal)));
  await expectProblem(watch(), 429, /viewers/);
  leaving.abort();
  await expect.poll(async () => (await watch(AbortSignal.timeout(5_000))).status).toBe(200);
});

import { beforeAll, expect, test } from "vitest";
import type { ApprovalMode } from "@/lib/domain/asks";
import { extractPageText } from "@/lib/tools/web/readable";
import { bundleCommand } from "@/scripts/build.js";
import { failed, fakeNetwork, startWeb } from "./support";

beforeAll(bundleCommand, 60_000);

const PROSE = "Tides rise and fall twice a day, pulled by the moon and the sun. ".repeat(12);
const ARTICLE = `<!doctype html><title>Tides</title><script>track()</script>
<nav><a href="/">Home</a></nav>
<article><h2>Tables</h2><p>${PROSE}<a href="../moon?a=1">The moon</a> <a href="javascript:x()">Share</a>
<img alt="Dot" src="data:image/png;base64,AAAA"><p hidden>Unseen
<table><tr><th>Port<th>High<tr><td>Brest<td>06:10</table>
<pre><code class="language-js">tide(1 &lt; 2)</code></pre></article><footer>Imprint</footer>`;

const PAGES: Record<string, [type: string, body: string | Buffer, status?: number]> = {
  "/sea/tides": ["text/html", ARTICLE],
  "/data": ["application/problem+json", '{"a_b":  "<b>"}'],
  "/report": ["application/pdf", Buffer.alloc(6_000_000)],
  "/huge": ["text/plain", Buffer.alloc(6_000_000)],
  "/gone": ["text/plain", "No such page.", 404],
  "/app": ["text/html", '<div id="root"></div>'],
  "/tangle": ["text/html", "<div><b>".repeat(500_000)],
};

async function startFetching(mode?: ApprovalMode) {
  const visits: string[] = [];
  const { network } = await fakeNetwork(({ url, headers }, response) => {
    visits.push(headers.host + url!);
    const to = new URL(url!, "http://any").searchParams.get("to");
    const [type, body, status = 200] = PAGES[url!] ?? ["text/plain", "Hello."];
    response.writeHead(to ? 301 : status, { "content-type": type, location: to ?? "" }).end(body);
  });
  const skein = await startWeb({ network, mode });
  return { ...skein, visits, get: (url: string) => skein.run("web_fetch", { url }) };
}

test("a page comes back as Markdown, text as it is, and anything else by name", async () => {
  const { get } = await startFetching("automatic");
  const { text } = await get("https://a.example/?to=/sea/tides");
  expect(text).toMatch(
    /^\[Redirected to https:\/\/a.example\/sea\/tides\]\n\n# Tides\n\n## Tables/,
  );
  expect(text).toContain("[The moon](https://a.example/moon?a=1) Share");
  expect(text).toMatch(/\| Brest +\| 06:10 +\|/);
  expect(text).toContain("```js\ntide(1 < 2)\n```");
  expect(text).not.toMatch(/track|Home|Imprint|Unseen|javascript|base64/);

  expect((await get("https://a.example/data")).text).toBe('{"a_b":  "<b>"}');
  expect((await get("https://a.example/report")).text).toContain("This is application/pdf");
  expect((await get("https://a.example/app")).text).toContain("no text");
  expect(await get("https://a.example/gone")).toMatchObject(failed(/404\.\s+No such page/));
  expect(await get("https://a.example/huge")).toMatchObject(failed(/over 5,000,000 bytes/));
  expect(await get("a.example")).toMatchObject(failed(/url: must be a whole address/));
});

test.each([
  ["the header", "windows-1252", "<p>\x93\x80 5\x94", "“€ 5”"],
  ["a meta element", undefined, '<meta charset="shift_jis"><p>\x93\xfa\x96\x7b', "日本"],
  ["a byte-order mark", "latin1", "\xef\xbb\xbf<p>\xc3\xa9", "é"],
  ["nothing that is known", "bogus", "<p>\xc3\xa9", "é"],
  ["nothing, in an old page", undefined, "<p>M\xfcller \x80", "Müller €"],
  ["nothing, with a stray byte", undefined, "<p>\xc3\xa9 \xff", "é \ufffd"],
])("a charset declared by %s is read rightly", (_, charset, html, text) => {
  const bytes = Buffer.from(html, "latin1");
  expect(extractPageText({ bytes, charset, url: "https://a.example/", isHtml: true })).toBe(text);
});

test("links follow the page's base, and a table used for layout is read as text", () => {
  const html = `<base href="/v2/"><table><tr><td><ul><li><a href="a">First</a></ul></table>`;
  const page = {
    bytes: Buffer.from(html),
    charset: "utf-8",
    url: "https://a.example/",
    isHtml: true,
  };
  expect(extractPageText(page)).toMatch(/^- +\[First\]\(https:\/\/a.example\/v2\/a\)$/);
});

test("a page that cannot be read in time fails its call, while the server goes on", async () => {
  const { begin, finish, get, pass, newChat } = await startFetching("automatic");
  await begin("web_fetch", { url: "https://a.example/tangle" });
  await newChat();
  await pass(20_000);
  expect(await finish()).toMatchObject(failed(/too tangled/));
  expect((await get("https://a.example/")).text).toBe("Hello.");
});

test("a host needs approval, which can stand for it or for every public host", async () => {
  const { begin, finish, answer, get, visits } = await startFetching();
  await begin("web_fetch", { url: "https://a.example/one" });
  expect(await answer("chat")).toMatchObject({
    detail: "https://a.example/one",
    scopes: { chat: { label: "a.example" }, alike: { label: "every public host" } },
  });
  await finish();
  expect((await get("https://a.example/?to=//b.example/x")).text).toContain(
    "redirects to https://b.example/x, on a host that has not been approved",
  );
  await begin("web_fetch", { url: "https://b.example/x" });
  await answer("chat", false);
  expect(await finish()).toMatchObject(failed(/refused/));

  await begin("web_fetch", { url: "https://c.example/" });
  await answer("alike");
  await finish();
  expect((await get("https://c.example/?to=//d.example/")).text).toContain("Hello.");
  expect((await get("https://c.example/?to=//b.example/")).text).toContain("not been approved");
  expect(visits.filter((visit) => visit.startsWith("b."))).toEqual([]);
});

test("a read-only chat may fetch once approved, and nobody is asked about a private address", async () => {
  const { begin, finish, answer, get, visits } = await startFetching("read-only");
  expect(await get("http://10.0.0.1/")).toMatchObject(failed(/not a public address/));
  await begin("web_fetch", { url: "https://a.example/" });
  await answer("once");
  expect((await finish()).text).toBe("Hello.");
  expect(visits).toEqual(["a.example/"]);
});

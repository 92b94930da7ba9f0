import { beforeAll, expect, test } from "vitest";
import { docxOf, pdfOf } from "@/e2e/support/documents";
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
  "/film": ["video/mp4", Buffer.alloc(30_000_000)],
  "/report": ["application/pdf", pdfOf(["Revenue rose", "Costs fell"])],
  "/scan": ["application/octet-stream", pdfOf([""])],
  "/letter": ["text/html", await docxOf("Dear reader")],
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
  expect((await get("https://a.example/film")).text).toContain("This is video/mp4");
  expect((await get("https://a.example/app")).text).toContain("no text");
  expect(await get("https://a.example/gone")).toMatchObject(failed(/404\.\s+No such page/));
  expect(await get("https://a.example/huge")).toMatchObject(failed(/over 5,000,000 bytes/));
  expect(await get("a.example")).toMatchObject(failed(/url: must be a whole address/));
});

test("a document is read whatever type it is served as, and its pages can be seen", async () => {
  const { get, run, chat } = await startFetching("automatic");
  expect((await get("https://a.example/report")).text).toMatch(/Revenue rose[^]*Costs fell/);
  expect((await get("https://a.example/letter")).text).toContain("Dear reader");
  await get("https://a.example/scan");
  await run("web_fetch", { url: "https://a.example/report", page: 2 });
  const parts = (await chat.messages()).flatMap((message) => message.parts);
  const shown = parts.filter((part) => part.type === "image").map(({ name }) => name);
  expect(shown).toEqual(["scan, page 1", "report, page 2"]);
});

const read = (html: string, withMenus = false) =>
  extractPageText({
    bytes: Buffer.from(html),
    charset: "utf-8",
    url: "https://a.example/",
    isHtml: true,
    withMenus,
  });

test("a streamed page has its late parts in their places, and no word of loading", () => {
  const waiting = (id: number) =>
    `<!--$?--><template id="B:${id}"></template><p>Loading…</p><!--/$-->`;
  const html = `<p>Before</p>${waiting(0)}<p>After</p>
<div hidden id="S:0"><table><tr><th>Port<th>High</tr><template id="P:1"></template></table>${waiting(2)}</div>
<table hidden><tbody id="S:1"><tr><td>Brest<td>06:10</table>
<div hidden id="S:2">Inner</div><div hidden id="other">Unseen</div>`;
  expect(read(html).match(/[\p{L}\d:]+/gu)).toEqual([
    "Before",
    "Port",
    "High",
    "Brest",
    "06:10",
    "Inner",
    "After",
  ]);
});

test.each([
  ["<aside>Closed on Monday</aside>", "Closed on Monday"],
  ['<ul class="sidebar"><li><a href="/a">Price list</a></ul>', "[Price list](https://a.example/a)"],
  ['<div id="comments"><p>The fix is in 2.1</div>', "The fix is in 2.1"],
  ["<footer>Open 9 to 17</footer>", "Open 9 to 17"],
  ["<p>10<sup>6</sup> at <del>30</del>60", "10^6^ at ~~30~~60"],
  ['<form><input value="Brest"><select><option>A<option>B</select></form>', "Brest  A  B"],
  ['<button aria-controls="t">More</button><div id="t" hidden>Second tab</div>', "Second tab"],
  ["<noscript><p>For all</p></noscript>", "\n\nFor all"],
  ['<x-a><template shadowrootmode="open">Shadow</template></x-a>', "Shadow"],
  ["<svg><text>Q1</text><text>40</text></svg>", "Q1 40"],
  ["<table><tr><th>A<th>B<tr><td rowspan=2>one<td>1st<tr><td>2nd</table>", "| one | 2nd |"],
])("beside an article, %s is not lost", (html, words) => {
  expect(read(`<article><p>${PROSE}</article>${html}`)).toContain(words);
});

test.each([
  ['<a href="#notes">Notes</a>', "Notes"],
  ['<a href="/a" title="Read on"><h2>Tides</h2></a>', "[## Tides](https://a.example/a)"],
  ['<a href="/a"><img src="t.jpg"></a><a href="/a">Tides</a>', "[Tides](https://a.example/a)"],
  ['<a href="https://b.example/sharer.php?u=https://a.example/">Share</a>', "Share"],
  [`<a rel="sponsored" href="https://b.example/?${"x".repeat(200)}">Buy</a>`, "Buy"],
  ['<a href="/a.pdf" aria-label="Download"><i></i></a>', "[Download](https://a.example/a.pdf)"],
  ['<a href="/b"><img src="c.png"></a>', "[![](https://a.example/c.png)](https://a.example/b)"],
])("only an address that leads somewhere new is kept: %#", (html, markdown) => {
  expect(read(html)).toBe(markdown);
});

test("a menu is told by its class too, unless it has more than links", () => {
  const list = (item: string) => `<ul class="main-menu">${`<li>${item}`.repeat(3)}</ul><p>${PROSE}`;
  expect(read(list('<a href="/a">Home</a>'))).toMatch(/^Tides[^]*menus are left out/);
  expect(read(list('<a href="/a">Soup</a> 4.50'))).toContain("Soup");
});

test("menus are left out with a word, unless asked for, and a long lead follows the content", () => {
  expect(read(ARTICLE)).toContain("menus are left out");
  expect(read(ARTICLE, true)).toMatch(/\[Home\][^]*Imprint$/);
  expect(read('<nav><a href="/a">Only</a></nav>')).toBe("[Only](https://a.example/a)");
  expect(read(`<div>${PROSE.repeat(3)}</div><main>Content</main>`)).toMatch(/^Content\n[^]*Tides/);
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

import { lexer, marked } from "marked";
import { expect, test } from "vitest";
import type { ExportFormat } from "@/lib/domain/export";
import { OPERATOR } from "@/lib/domain/principal";
import type { Reader } from "@/lib/domain/shares";
import { Problem } from "@/lib/util/problem";
import {
  calls,
  delegate,
  done,
  expectEdgeLimits,
  inTurn,
  startSkein,
  tool,
  type Skein,
} from "../engine/harness";
import { linkTo } from "../engine/harness/team";

async function exported({ engine, chat }: Skein, format: ExportFormat, reader: Reader = OPERATOR) {
  const { pieces } = await engine().exports.open(async () => reader, chat.id, format);
  let text = "";
  for await (const portion of pieces) text += portion;
  return text;
}

test("an export holds the tree as its pages show it, and no text breaks its frame", async () => {
  const skein = await startSkein({
    chat: inTurn(delegate("A"), "Waiting.\r## Forged\n```"),
    A: ({ called, notices }) =>
      called.length === 0 ? delegate("B") : notices.length > 0 ? done("From A.") : "Waiting.",
    B: done("````\n# From B."),
  });
  const { chat } = skein;
  await chat.send("Go.");
  await (await chat.child("A")).reaches({ status: "completed" });
  await chat.rests();
  await chat.send("For later.", "quiet");
  const frozen = await linkTo(skein, { live: false, childTranscripts: false });
  await chat.send("Afterwards.", "quiet");

  const json = JSON.parse(await exported(skein, "json"));
  expect(json.messages).toEqual(JSON.parse(JSON.stringify(await chat.messages("all"))));
  expect(json.children).toMatchObject([
    { label: "A", result: { summary: "From A." } },
    { label: "B" },
  ]);
  expect(json.children[1].messages[0].text).toBe("Task B.");

  const titles = lexer(await exported(skein, "markdown")).flatMap((token) =>
    token.type === "heading" && token.depth < 3 ? token.text : [],
  );
  expect(titles).toEqual(["Go.", "A", "A › B"]);

  const shown = await exported(skein, "json", frozen);
  expect(JSON.parse(shown).children).toMatchObject([{ label: "A", messages: [] }]);
  expect(shown).toContain("For later.");
  expect(shown).not.toMatch(/Afterwards|Task A|From B/);
  expectEdgeLimits(skein);
});

test("an export has long tool answers whole, except through a link", async () => {
  const whole = `${"x".repeat(40_000)} The end.`;
  const skein = await startSkein(
    { chat: inTurn(calls(["flood", {}], ["flood", {}]), "Read.") },
    { tools: [tool("flood", async () => whole)] },
  );
  await skein.chat.send("Go.");
  await skein.chat.rests();
  const { messages } = JSON.parse(await exported(skein, "json"));
  expect(messages).toMatchObject(["Go.", "", whole, whole, "Read."].map((text) => ({ text })));
  expect((await exported(skein, "markdown")).split(whole)).toHaveLength(3);
  const shown = await exported(skein, "json", await linkTo(skein, { detail: "full" }));
  expect(shown).toContain("Shortened at");
  expect(shown).not.toContain("The end.");
});

test("a drawn Markdown export has no element and no picture that anyone wrote", async () => {
  const skein = await startSkein();
  const hostile = ["</blockquote><h2>Forged</h2>", "<!--", "![a](https://example.com/a.png)"];
  for (const text of [...hostile, "**Plain**"]) await skein.chat.send(text, "quiet");
  const drawn = marked(await exported(skein, "markdown"), { async: false });
  expect(drawn).not.toMatch(/<h2|<!--|<img/);
  expect(drawn).toMatch(/Forged.*a\.png.*<strong>Plain/s);
});

test("an export is read as it is taken, and ends when the right to read does", async () => {
  const skein = await startSkein();
  const parts = [{ type: "text" as const, text: "x".repeat(1_000) }];
  const history = Array.from({ length: 1_000 }, () => ({
    role: "user" as const,
    author: { kind: "system" as const },
    parts,
  }));
  const { id } = await skein.chats().create(OPERATOR, {}, { history });
  let mayRead = true;
  const identify = async () => (mayRead ? OPERATOR : Promise.reject(new Problem(401, "Revoked.")));

  const { pieces } = await skein.engine().exports.open(identify, id, "markdown");
  await pieces.next();
  expect((await pieces.next()).value!.length).toBeLessThan(200_000);
  mayRead = false;
  await expect(pieces.next()).rejects.toThrow("Revoked.");
});

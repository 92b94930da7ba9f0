import fc from "fast-check";
import { expect, test } from "vitest";
import { shown, startSearch } from "./support";

test("finds and marks words in any script, whatever their case, accents or width", async () => {
  const { chat, find } = await startSearch();
  const cases = [
    // What was written, what is asked for, and the snippet.
    ["The Quarterly budget", "quarterly", "The [Quarterly] budget"],
    ["Die Jahresabschlussprüfung", "abschluss", "Die Jahres[abschluss]prüfung"],
    ["明天讨论预算问题", "预算", "明天讨论[预算]问题"],
    ["我家的猫很胖", "猫", "我家的[猫]很胖"],
    ["東京のホテルを予約した", "ホテルを予約", "東京の[ホテルを予約]した"],
    ["ｶﾞｲﾄﾞを読む", "読む", "ｶﾞｲﾄﾞを[読む]"],
    ["用GPU训练模型", "gpu训练", "用[GPU训练]模型"],
    ["회의록을 공유합니다", "회의", "[회의]록을 공유합니다"],
    ["พรุ่งนี้มีประชุม", "ประชุม", "พรุ่งนี้มี[ประชุม]"],
    ["कल बैठक है", "बैठक", "कल [बैठक] है"],
    ["مَرْحَبًا بكم", "مرحبا", "[مَرْحَبًا] بكم"],
    ["Ο δρόμος κλείνει", "ΔΡΟΜΟΣ", "Ο [δρόμος] κλείνει"],
    ["ПРИВЕТ из Москвы", "привет", "[ПРИВЕТ] из Москвы"],
    ["Ответ: ДА", "да", "Ответ: [ДА]"],
    ["Un café à Łódź", "CAFE lodz", "Un [café] à [Łódź]"],
    ["Mon re\u0301sume\u0301", "résumé", "Mon [re\u0301sume\u0301]"],
    ["Die Straße", "STRASSE", "Die [Straße]"],
    ["ＦＵＬＬ width", "full", "[ＦＵＬＬ] width"],
    ["Shipped🚀today ❤️", "🚀 ❤", "Shipped[🚀]today [❤️]"],
    ["Cargo is in (Go)", "go", "Cargo is in ([Go])"],
    ["Rewrite in R, really", "r", "Rewrite in [R], really"],
    ["Use C++ here", "c++", "Use [C++] here"],
    ["before\0after\ud800 nul", "after", "before [after]\ud800 nul"],
  ] as const;
  await Promise.all(cases.map(([text]) => chat.send(text, "quiet")));
  for (const [, query, snippet] of cases) expect(await find(query), query).toEqual([snippet]);
  expect(await find("算预")).toEqual([]);
});

test("needs every word, in any order, in the same message", async () => {
  const { chat, find } = await startSearch();
  for (const text of ["red apples", "green apples", "red pears"]) await chat.send(text, "quiet");
  expect(await find("  apples\u3000red ")).toEqual(["[red] [apples]"]);
  expect(await find("green pears")).toEqual([]);
  expect(await find("\u200b \u0301")).toEqual([]);
});

test("words in quotation marks are found whole, together and in order", async () => {
  const { chat, find } = await startSearch();
  const texts = ["The Velvet\n otter swims", "otter in velvet", "velvet otters", "用GPU训练模型"];
  for (const text of texts) await chat.send(text, "quiet");
  for (const query of ['"velvet otter"', "“velvet  otter”", "„velvet otter“"]) {
    expect(await find(query), query).toEqual(["The [Velvet otter] swims"]);
  }
  expect(await find('swim "velvet otter"')).toEqual(["The [Velvet otter] [swim]s"]);
  expect(await find('"训练"')).toEqual(["用GPU[训练]模型"]);
  expect(await find('"otter velvet"')).toEqual([]);
  expect(await find('" "')).toEqual([]);
});

test("a phrase crosses an agent's Markdown marks, and what they hide is still found", async () => {
  const { chat, model, find } = await startSearch();
  await chat.send("Go.");
  await model.answer("chat", "A **velvet** [otter](https://zoo.example/pool) has `__init__`.");
  await chat.rests();
  expect(await find('"a velvet otter has"')).toEqual(["[A velvet otter has] __init__."]);
  expect(await find("zoo.example/pool")).toHaveLength(1);
});

test("takes FTS syntax and SQL as plain text", async () => {
  const { chat, find } = await startSearch();
  await chat.send("alpha beta", "quiet");
  const queries = ['"alpha', "alpha*", "alpha OR gamma", "alpha NOT zeta", "NEAR(alpha beta)"];
  queries.push("text:alpha", "^alpha", "-alpha", "al_ha", "%", "'; drop table messages; --", "\\");
  for (const query of queries) expect(await find(query), query).toEqual([]);
  await chat.send(queries.join(" "), "quiet");
  for (const query of queries) expect(await find(query), query).toHaveLength(1);
});

test("cuts the snippet around the match, far into a long message", async () => {
  const { chat, find } = await startSearch();
  await chat.send(`${"Straße ".repeat(20_000)}needle\n\n${"hay ".repeat(1_000)}`, "quiet");
  expect(await find("needle")).toEqual([
    expect.stringMatching(/^…(Straße ){5}\[needle\] hay [hay ]{100,200}…$/),
  ]);
});

test("finds any text by its own words, and no query fails", async () => {
  const { chat, hits } = await startSearch();
  const texts = fc.sample(fc.string({ unit: "binary", maxLength: 12 }), { seed: 4, numRuns: 60 });
  for (const [at, text] of texts.entries()) {
    await chat.send(`case${at}: ${text}`, "quiet");
    const found = await hits(`case${at}: ${text}`);
    expect(found.map(shown), JSON.stringify(text)).toEqual([
      expect.stringContaining(`[case${at}:`),
    ]);
  }
});

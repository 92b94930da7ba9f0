import { describe, expect, test } from "vitest";
import { zipOf } from "@/e2e/support/documents";
import { PNG } from "@/e2e/support/files";
import {
  contract,
  NAMESPACES,
  paragraph,
  read,
  relationships,
  run,
  saved,
  textOf,
  wordFiles,
  wordOf,
} from "./formats";

test("a DOCX keeps all that carries meaning, and its words unescaped", async () => {
  expect(await read(await contract())).toEqual({
    format: "docx",
    leftOut: [],
    text: `[Page header: Confidential]

Pay within ~~30~~60 days

The fee is <del>100</del><ins>250</ins> für Müller [Comment by Reviewer: Too high Ask again]

At most 10⁶ g of CO₂ a year[^1]

1. First clause

See [the terms](https://example.com/terms)

2. Second clause

| Item | Debit | Credit |
| - | - | - |
| Rent |  | 500 |

net_total * 2

[^1]: Per 10³ km

[Page footer: Draft B]
`,
  });
});

test.each([
  ["doc", "contract.doc.gz"],
  ["odt", "contract.odt"],
  ["rtf", "contract.rtf.gz"],
])("so does the same document as %s", async (format, name) => {
  const document = await read(saved(name));
  expect(document).toMatchObject({ format, leftOut: [] });
  for (const part of [
    "Pay within ~~30~~60 days",
    /<del>100<\/del><ins>250<\/ins> für Müller \[Comment( by Reviewer)?: Too high Ask again\]/,
    "At most 10⁶ g of CO₂ a year[^1]",
    "See [the terms](https://example.com/terms)\n\n2. Second clause",
    "| Rent |  | 500 |",
    "[^1]: Per 10³ km",
    /\[Page header.*Confidential/,
    /footer.*Draft B/,
  ]) {
    expect(document.text).toMatch(part);
  }
});

test("an EPUB keeps superscripts, whether a tag or a style makes them", async () => {
  expect(await textOf(saved("contract.epub"))).toMatch("At most 10⁶ g of CO₂ a year");
  const book = await zipOf({
    "META-INF/container.xml":
      '<container><rootfiles><rootfile full-path="a.opf"/></rootfiles></container>',
    "a.opf":
      '<package><manifest><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></manifest><spine><itemref idref="a"/></spine></package>',
    "a.xhtml":
      "<html><body><p>The 1<sup>st</sup> x<sup>n+1</sup> and 10<sup>-3</sup></p></body></html>",
  });
  expect(await textOf(book)).toBe("The 1st x^(n+1) and 10⁻³");
});

describe("in a DOCX", () => {
  const field = (data: string, code: string) =>
    `<w:r><w:fldChar w:fldCharType="begin"><w:ffData>${data}</w:ffData></w:fldChar></w:r><w:r><w:instrText>${code}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>`;
  const entries = '<w:listEntry w:val="Red"/><w:listEntry w:val="Blue"/>';

  test.each([
    ["10-20", "<w:r><w:t>10</w:t><w:noBreakHyphen/><w:t>20</w:t></w:r>"],
    ["5 μg", `${run("5 ")}<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>${run("g")}`],
    ["[x]", field('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>', "FORMCHECKBOX")],
    ["[ ]", field('<w:checkBox><w:default w:val="0"/></w:checkBox>', "FORMCHECKBOX")],
    ["Blue", field(`<w:ddList><w:result w:val="1"/>${entries}</w:ddList>`, "FORMDROPDOWN")],
    [
      "東京(とうきょう)",
      `<w:r><w:ruby><w:rt>${run("とうきょう")}</w:rt><w:rubyBase>${run("東京")}</w:rubyBase></w:ruby></w:r>`,
    ],
    ["m²", run("m") + run("2", '<w:rStyle w:val="High"/>')],
    ["**a < b & c**", run("a &lt; b", "<w:b/>") + run(" &amp; c", "<w:b/>")],
  ])("%s is read", async (text, runs) => {
    const styles =
      '<w:style w:type="character" w:styleId="High"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>';
    expect(await textOf(await wordOf(paragraph(runs), { styles }))).toBe(text);
  });

  test("a chart's values stay in their rows, though one is missing", async () => {
    const points = (...values: string[]) =>
      values.map((value, at) => value && `<c:pt idx="${at}"><c:v>${value}</c:v></c:pt>`).join("");
    const series = `<c:cat><c:strCache>${points("May", "June")}</c:strCache></c:cat><c:val><c:numCache>${points("", "7")}</c:numCache></c:val>`;
    const { text, leftOut } = await read(
      await zipOf({
        ...wordFiles(paragraph('<w:r><w:drawing><c:chart r:id="chart"/></w:drawing></w:r>')),
        "word/_rels/document.xml.rels": relationships({ chart: "charts/chart1.xml" }),
        "word/charts/chart1.xml": `<c:chartSpace ${NAMESPACES}><c:ser>${series}</c:ser></c:chartSpace>`,
      }),
    );
    expect(text).toMatch("| May |  |\n| June | 7 |");
    expect(leftOut).toEqual([expect.stringMatching(/charts are left out/)]);
  });

  test("what is left out is named", async () => {
    const { text, leftOut } = await read(
      await zipOf({
        ...wordFiles(paragraph('<w:r><w:drawing><a:blip r:embed="image"/></w:drawing></w:r>')),
        "word/_rels/document.xml.rels": relationships({ image: "media/a.png" }),
        "word/media/a.png": PNG,
        "word/embeddings/oleObject1.bin": "…",
        "word/vbaProject.bin": "…",
      }),
    );
    expect([text, ...leftOut]).toEqual([
      "[Picture]\n",
      "Its pictures are left out.",
      "The files that are embedded in it are left out.",
      "Its macros are left out.",
    ]);
  });

  test("a script may have changed the namespaces' prefixes", async () => {
    const files = wordFiles(paragraph(run("10"), run("6", '<w:vertAlign w:val="superscript"/>')));
    const edited = files["word/document.xml"].replace(/\bw(?=[:=])/g, "ns0");
    expect(await textOf(await zipOf({ ...files, "word/document.xml": edited }))).toBe("10⁶");
  });

  test("names may have backslashes, and parts may be UTF-16", async () => {
    const parts = Object.entries(wordFiles(paragraph(run("Grüße")))).map(([name, xml]) => [
      name.replaceAll("/", "\\"),
      Buffer.from(`\uFEFF<?xml version="1.0" encoding="UTF-16"?>${xml}`, "utf16le"),
    ]);
    expect(await textOf(await zipOf(Object.fromEntries(parts)))).toBe("Grüße");
  });
});

test("an RTF from old OpenOffice has its text, and one that is empty or cut says so", async () => {
  expect(await textOf(String.raw`{\rtf1{\*\unknown no}{\b0\*\cs7 Found}}`)).toBe("Found");
  expect((await read(String.raw`{\rtf1}`)).leftOut).toEqual(["No text was found in it."]);
  expect((await read(String.raw`{\rtf1 Pay`)).leftOut).toEqual([
    expect.stringMatching(/cut short/),
  ]);
});

test("an RTF's marks leave its code page, its escapes and its binary data alone", async () => {
  const rtf = String.raw`{\rtf1\ansi\ansicpg1251 \'cc\'e8\'f0 10{\super 6} {\deleted\u8364?5}{\pict\bin3 }{}}}`;
  expect(await read(rtf)).toMatchObject({
    text: expect.stringMatching(/^Мир 10⁶ <del>€5<\/del>/),
    leftOut: ["Its pictures are left out."],
  });
});

test("text in a symbol font gives the signs that a reader sees", async () => {
  const inSymbol = (text: string) => run(text, '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>');
  const picked = '<w:r><w:sym w:font="Symbol" w:char="F0B1"/></w:r>';
  const docx = await wordOf(
    paragraph(inSymbol("\uF0B3"), run("5 "), inSymbol("m"), run("g "), picked, run("1")),
  );
  const rtf = String.raw`{\rtf1{\fonttbl{\f0 Arial{\*\falt Symbol};}{\f3\fcharset2{\*\panose 05}Symbol;}}
\f0{\f3\u-3917\'b3}5 {\f3 m}g {\field{\*\fldinst SYMBOL 177 \\f "Symbol" \\s 12}{\fldrslt\f3\fs24}}1}`;
  for (const file of [docx, rtf, saved("symbols.doc.gz")])
    expect(await textOf(file)).toBe("≥5 μg ±1");
});

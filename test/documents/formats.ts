import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { zipOf } from "@/e2e/support/documents";
import { ROOT } from "@/e2e/support/process";
import { threadedDocumentReader } from "@/lib/platform/node/documents/reader";

export const reader = threadedDocumentReader(ROOT);
export const { signal } = new AbortController();

export const read = async (bytes: Uint8Array | string) =>
  (await reader.read(Buffer.from(bytes), signal))!;
export const textOf = async (bytes: Uint8Array | string) => (await read(bytes)).text.trimEnd();

const OFFICE = "http://schemas.openxmlformats.org";
export const NAMESPACES = Object.entries({
  w: "wordprocessingml/2006/main",
  p: "presentationml/2006/main",
  a: "drawingml/2006/main",
  c: "drawingml/2006/chart",
  r: "officeDocument/2006/relationships",
})
  .map(([prefix, path]) => `xmlns:${prefix}="${OFFICE}/${path}"`)
  .join(" ");

/** Each target by its id, which is also its type, apart from any digits. */
export const relationships = (targets: Record<string, string>) =>
  `<Relationships xmlns="${OFFICE}/package/2006/relationships">${Object.entries(targets)
    .map(([id, target]) => {
      const type = `${OFFICE}/officeDocument/2006/relationships/${id.replace(/\d/g, "")}`;
      const mode = target.includes("://") ? 'TargetMode="External"' : "";
      return `<Relationship Id="${id}" Type="${type}" Target="${target}" ${mode}/>`;
    })
    .join("")}</Relationships>`;

export const run = (text: string, format = "") =>
  `<w:r><w:rPr>${format}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
export const paragraph = (...runs: string[]) => `<w:p>${runs.join("")}</w:p>`;

/** `parts` has what the other parts hold, by their type, such as `comments`. */
export function wordFiles(body: string, parts: Record<string, string> = {}) {
  const roots = { header: "hdr", footer: "ftr" };
  const types = Object.keys(parts);
  return {
    "_rels/.rels": relationships({ officeDocument: "word/document.xml" }),
    "[Content_Types].xml": `<Types xmlns="${OFFICE}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>`,
    "word/document.xml": `<w:document ${NAMESPACES}><w:body>${body}</w:body></w:document>`,
    "word/_rels/document.xml.rels": relationships({
      ...Object.fromEntries(types.map((type) => [type, `${type}.xml`])),
      hyperlink: "https://example.com/terms",
    }),
    ...Object.fromEntries(
      types.map((type) => {
        const root = `w:${roots[type] ?? type}`;
        return [`word/${type}.xml`, `<${root} ${NAMESPACES}>${parts[type]}</${root}>`];
      }),
    ),
  };
}

export const wordOf = (body: string, parts?: Record<string, string>) =>
  zipOf(wordFiles(body, parts));

const numbered = (text: string) =>
  paragraph('<w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr>', run(text));
const row = (...cells: string[]) =>
  `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(run(cell))}</w:tc>`).join("")}</w:tr>`;
const BY = 'w:author="Reviewer" w:date="2024-03-01T09:00:00Z"';

/** One of everything that carries meaning. LibreOffice has saved it in other formats, in `saved`. */
export const contract = () =>
  wordOf(
    [
      paragraph(run("Pay within "), run("30", "<w:strike/>"), run("60 days")),
      paragraph(
        run("The fee is "),
        `<w:del w:id="1" ${BY}><w:r><w:delText>100</w:delText></w:r></w:del>`,
        `<w:ins w:id="2" ${BY}>${run("250")}</w:ins>`,
        run(" für Müller"),
        '<w:r><w:commentReference w:id="0"/></w:r>',
      ),
      paragraph(
        run("At most 10"),
        run("6", '<w:vertAlign w:val="superscript"/>'),
        run(" g of CO"),
        run("2", '<w:vertAlign w:val="subscript"/>'),
        run(" a year"),
        '<w:r><w:footnoteReference w:id="2"/></w:r>',
      ),
      numbered("First clause"),
      paragraph(run("See "), `<w:hyperlink r:id="hyperlink">${run("the terms")}</w:hyperlink>`),
      numbered("Second clause"),
      `<w:tbl>${row("Item", "Debit", "Credit")}${row("Rent", "", "500")}</w:tbl>`,
      paragraph(run("net_total * 2")),
      '<w:sectPr><w:headerReference r:id="header" w:type="default"/><w:footerReference r:id="footer" w:type="default"/></w:sectPr>',
    ].join(""),
    {
      comments: `<w:comment w:id="0" ${BY}>${paragraph(run("Too high"))}${paragraph(run("Ask again"))}</w:comment>`,
      footnotes: `<w:footnote w:id="2">${paragraph(run("Per 10"), run("3", '<w:vertAlign w:val="superscript"/>'), run(" km"))}</w:footnote>`,
      numbering:
        '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
      header: paragraph(run("Confidential")),
      footer: paragraph(run("Draft B")),
    },
  );

/** A file in `saved`. */
export function saved(name: string) {
  const bytes = readFileSync(join(ROOT, "test/documents/saved", name));
  return name.endsWith(".gz") ? gunzipSync(bytes) : bytes;
}

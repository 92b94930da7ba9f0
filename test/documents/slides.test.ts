import { expect, test } from "vitest";
import { zipOf } from "@/e2e/support/documents";
import { uint32s, writeStreams } from "@/lib/platform/common/documents/compound-file";
import { NAMESPACES, read, relationships, textOf } from "./formats";

test("a PPTX has its slides in their shown order, with notes, comments and footers", async () => {
  const run = (text: string, format = "") => `<a:r><a:rPr ${format}/><a:t>${text}</a:t></a:r>`;
  const shape = (runs: string, role = "") =>
    `<p:sp><p:nvSpPr><p:nvPr>${role}</p:nvPr></p:nvSpPr><p:txBody><a:p>${runs}</a:p></p:txBody></p:sp>`;
  const page = (shapes: string, root = "p:sld", attributes = "") =>
    `<${root} ${NAMESPACES} ${attributes}><p:cSld><p:spTree>${shapes}</p:spTree></p:cSld></${root}>`;
  const deck = await zipOf({
    "[Content_Types].xml": "<Types/>",
    "ppt/presentation.xml": `<p:presentation ${NAMESPACES}><p:sldIdLst><p:sldId r:id="slide2"/><p:sldId r:id="slide1"/></p:sldIdLst></p:presentation>`,
    "ppt/_rels/presentation.xml.rels": relationships({
      slide1: "1.xml",
      slide2: "2.xml",
      commentAuthors: "authors.xml",
    }),
    "ppt/1.xml": page(shape(run("Spare")), "p:sld", 'show="0"'),
    "ppt/2.xml": page(
      shape(run("10") + run("6", 'baseline="30000"')) +
        shape(run("Internal"), '<p:ph type="ftr"/>'),
    ),
    "ppt/_rels/2.xml.rels": relationships({ notesSlide: "notes.xml", comments: "comments.xml" }),
    "ppt/notes.xml": page(shape(run("Pause here")), "p:notes"),
    "ppt/comments.xml": `<p:cmLst ${NAMESPACES}><p:cm authorId="0"><p:text>Source?</p:text></p:cm></p:cmLst>`,
    "ppt/authors.xml": `<p:cmAuthorLst ${NAMESPACES}><p:cmAuthor id="0" name="Reviewer"/></p:cmAuthorLst>`,
  });
  expect((await textOf(deck)).split("\n\n")).toEqual([
    "[Slide 1]",
    "10⁶",
    "[Comment by Reviewer: Source?]",
    "[Speaker notes: Pause here]",
    "[Slide 2, hidden]",
    "Spare",
    "[Page footer: Internal]",
  ]);
});

test("an ODP has its slides numbered, with their notes", async () => {
  const namespaces = Object.entries({
    office: "office",
    text: "text",
    draw: "drawing",
    presentation: "presentation",
  })
    .map(([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`)
    .join(" ");
  const frame = (text: string, role = "outline") =>
    `<draw:frame presentation:class="${role}"><draw:text-box><text:p>${text}</text:p></draw:text-box></draw:frame>`;
  const slides = `<draw:page/><draw:page>${frame("Plan", "title")}<presentation:notes>${frame("Pause here")}</presentation:notes></draw:page>`;
  const deck = await zipOf({
    mimetype: "application/vnd.oasis.opendocument.presentation",
    "content.xml": `<office:document-content ${namespaces}><office:body><office:presentation>${slides}</office:presentation></office:body></office:document-content>`,
  });
  expect(await textOf(deck)).toBe(
    "[Slide 1]\n\n[Slide 2]\n\n## Plan\n\n[Speaker notes: Pause here]",
  );
});

test("a PPT has its slides numbered, and says what its format loses", async () => {
  const record = (type: number, kind: number, ...parts: Buffer[]) =>
    Buffer.concat([uint32s([type * 0x10000 + kind, Buffer.concat(parts).length]), ...parts]);
  const slide = (text: string) => [
    record(0x3f3, 0, Buffer.alloc(20)),
    record(0xf9f, 0, uint32s([0])),
    record(0xfa8, 0, Buffer.from(text)),
  ];
  const document = record(0x3e8, 0xf, record(0xff0, 0xf, ...slide("Plan"), ...slide("Costs")));
  const directory = record(0x1772, 0, uint32s([0x100001, 0]));
  const edit = record(0xff5, 0, uint32s([0, 0, 0, document.length, 1]));
  const deck = writeStreams({
    "PowerPoint Document": Buffer.concat([document, directory, edit]),
    "Current User": uint32s([0, 0, 0, 0, document.length + directory.length]),
  });
  expect(await read(deck)).toEqual({
    format: "ppt",
    text: "[Slide 1]\n\n## Plan\n\n[Slide 2]\n\n## Costs\n",
    leftOut: [expect.stringMatching(/superscripts read as plain text/)],
  });
});

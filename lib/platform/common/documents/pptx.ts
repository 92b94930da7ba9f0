import type { Archive } from "./archive";
import { commentNote, MARKS, slideLabel, type Margins } from "./marks";
import { all, appendChild, child, element, prependChild, surround, wordsOf } from "./xml";
import type { Element, ParentNode } from "./xml";

/** Writes into the slides what anydoc would lose, and returns their footers. */
export async function markPptx(archive: Archive): Promise<Margins> {
  const [main = "ppt/presentation.xml"] = await archive.related("", "officeDocument");
  const parts = new Map((await archive.relationships(main)).map(({ id, target }) => [id, target]));
  const elementsOf = async (part: string, types: string[], names: string[]): Promise<Element[]> => {
    const roots = (await archive.related(part, ...types)).map((name) => archive.xml(name));
    return (await Promise.all(roots)).flatMap((root) => all(root, ...names));
  };
  const authors = await elementsOf(
    main,
    ["commentAuthors", "authors"],
    ["p:cmAuthor", "p188:author"],
  );
  const footers: string[] = [];
  for (const [at, { attribs }] of all(await archive.xml(main), "p:sldId").entries()) {
    const slide = parts.get(attribs["r:id"] ?? "");
    if (!slide) continue;
    const comments = await elementsOf(slide, ["comments"], ["p:cm", "p188:cm", "p188:reply"]);
    await archive.edit(slide, (root) => {
      markPositions(root);
      footers.push(...all(root, "p:sp").filter(isFooter).map(wordsOf));
      const [shapes] = all(root, "p:spTree");
      if (!shapes) return;
      const isHidden = /^(0|false)$/.test(child(root, "p:sld")?.attribs.show ?? "");
      prependChild(shapes, shape(slideLabel(at + 1, isHidden)));
      for (const comment of comments) appendChild(shapes, shape(noteOf(comment, authors)));
    });
    for (const notes of await archive.related(slide, "notesSlide")) {
      await archive.edit(notes, markPositions);
    }
  }
  return { headers: [], footers };
}

function markPositions(root: ParentNode): void {
  for (const run of all(root, "a:r")) {
    const height = parseFloat(child(run, "a:rPr")?.attribs.baseline ?? "0");
    const words = child(run, "a:t");
    if (height && words) surround(words, MARKS[height > 0 ? "raised" : "lowered"]);
  }
}

function isFooter(box: Element): boolean {
  return all(box, "p:ph").some(({ attribs }) => attribs.type === "ftr");
}

function noteOf(comment: Element, authors: Element[]): string {
  const author = authors.find(({ attribs }) => attribs.id === comment.attribs.authorId);
  const words = wordsOf(child(comment, "p:text") ?? child(comment, "p188:txBody"));
  return commentNote(author?.attribs.name, words);
}

function shape(words: string): Element {
  const paragraph = element("a:p", [element("a:r", [element("a:t", [words])])]);
  return element("p:sp", [element("p:txBody", [paragraph])]);
}

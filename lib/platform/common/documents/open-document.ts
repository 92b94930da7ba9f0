import type { Archive } from "./archive";
import { commentNote, marked, MARKS, slideLabel, type Margins, type Mark } from "./marks";
import { locked } from "./refusals";
import {
  all,
  appendChild,
  child,
  element,
  prependChild,
  removeElement,
  replaceElement,
  surround,
  wordsOf,
  type Element,
  type ParentNode,
} from "./xml";

/** Writes into an ODT or ODP what anydoc would lose, and returns its page headers and footers. */
export async function markOpenDocument(archive: Archive): Promise<Margins> {
  const manifest = await archive.xml("META-INF/manifest.xml");
  if (all(manifest, "manifest:encryption-data").length > 0) throw locked();
  const styles = await archive.xml("styles.xml");
  const margins = (kind: string): string[] =>
    all(styles, `style:${kind}`, `style:${kind}-first`, `style:${kind}-left`).map(wordsOf);
  const footers = margins("footer");
  await archive.edit("content.xml", (root) => {
    const styleOf = new Map(
      [styles, root]
        .flatMap((part) => all(part, "style:style"))
        .map((style) => [style.attribs["style:name"], style]),
    );
    for (const words of all(root, "text:span")) {
      const mark = positionOf(styleOf.get(words.attribs["text:style-name"]));
      if (mark && all(words, "text:note").length === 0) surround(words, MARKS[mark]);
    }
    for (const [at, slide] of all(root, "draw:page").entries()) {
      const style = styleOf.get(slide.attribs["draw:style-name"]);
      const shown = child(style, "style:drawing-page-properties")?.attribs[
        "presentation:visibility"
      ];
      // anydoc puts titles first.
      prependChild(slide, frame(slideLabel(at + 1, shown === "hidden"), "title"));
      for (const note of all(slide, "officeooo:annotation", "office:annotation")) {
        removeElement(note);
        appendChild(slide, frame(noteOf(note), "outline"));
      }
    }
    for (const note of all(root, "office:annotation")) replaceElement(note, span(noteOf(note)));
    markChanges(root);
    footers.push(...all(root, "presentation:footer-decl").map(wordsOf));
  });
  return { headers: margins("header"), footers };
}

/** Such as "super 58%" or "-33% 58%". */
function positionOf(style: Element | undefined): Mark | undefined {
  const position = child(style, "style:text-properties")?.attribs["style:text-position"] ?? "";
  if (/^(sub|-)/.test(position)) return "lowered";
  return /^(super|[1-9])/.test(position) ? "raised" : undefined;
}

/** Deleted text is kept in a list of changes, and the text has only the places. */
function markChanges(root: ParentNode): void {
  const changes = new Map(
    all(root, "text:changed-region").map((one) => [
      one.attribs["text:id"] ?? one.attribs["xml:id"],
      one,
    ]),
  );
  for (const place of all(root, "text:change", "text:change-start", "text:change-end")) {
    const change = changes.get(place.attribs["text:change-id"]);
    const deletion = child(change, "text:deletion");
    if (deletion && place.name === "text:change") {
      all(deletion, "office:change-info").forEach(removeElement);
      replaceElement(place, span(marked("deleted", wordsOf(deletion))));
    } else if (deletion ?? child(change, "text:insertion")) {
      const [start, end] = MARKS[deletion ? "deleted" : "inserted"];
      replaceElement(place, span(place.name === "text:change-start" ? start : end));
    }
  }
}

function noteOf(note: Element): string {
  return commentNote(
    wordsOf(child(note, "dc:creator")),
    all(note, "text:p").map(wordsOf).join(" "),
  );
}

function span(words: string): Element {
  return element("text:span", [words]);
}

function frame(words: string, role: string): Element {
  const box = element("draw:text-box", [element("text:p", [words])]);
  return element("draw:frame", [box], { "presentation:class": role });
}

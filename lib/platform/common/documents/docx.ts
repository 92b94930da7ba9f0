import type { Archive } from "./archive";
import { checkbox } from "./markdown";
import { commentNote, MARKS, type Margins, type Mark } from "./marks";
import { isSymbolFont, symbolOf, symbolsOf } from "./symbols";
import { all, child, element, replaceElement, surround, textContent, wordsOf } from "./xml";
import type { Element, ParentNode } from "./xml";

const POSITIONS: Record<string, Mark> = { superscript: "raised", subscript: "lowered" };

/** Writes into the text what anydoc would lose, and returns the page headers and footers. */
export async function markDocx(archive: Archive): Promise<Margins> {
  const [main = "word/document.xml"] = await archive.related("", "officeDocument");
  const [styles = "word/styles.xml"] = await archive.related(main, "styles");
  const positions = new Map(
    all(await archive.xml(styles), "w:style").map((style) => [
      style.attribs["w:styleId"],
      valueOf(child(style, "w:rPr"), "w:vertAlign"),
    ]),
  );
  const mark = (root: ParentNode): void => {
    markChanges(root);
    markCharacters(root);
    markFormFields(root);
    markPositions(root, positions);
  };
  /** The parts that anydoc does not read. */
  const asides = async (type: string): Promise<ParentNode[]> =>
    Promise.all(
      (await archive.related(main, type)).map(async (part) => {
        const root = await archive.xml(part);
        mark(root);
        const addresses = await archive.relationships(part);
        for (const link of all(root, "w:hyperlink")) {
          const address = addresses.find(({ id }) => id === link.attribs["r:id"]);
          if (address) surround(link, ["[", `](${address.target})`], run);
        }
        return root;
      }),
    );
  const comments = new Map(
    (await asides("comments"))
      .flatMap((root) => all(root, "w:comment"))
      .map((one) => [one.attribs["w:id"], commentNote(one.attribs["w:author"], wordsOf(one))]),
  );
  for (const part of [main, ...(await archive.related(main, "footnotes", "endnotes"))]) {
    await archive.edit(part, (root) => {
      mark(root);
      for (const place of all(root, "w:commentReference")) {
        replaceElement(place, text(comments.get(place.attribs["w:id"]) ?? ""));
      }
    });
  }
  return {
    headers: (await asides("header")).map(wordsOf),
    footers: (await asides("footer")).map(wordsOf),
  };
}

function markChanges(root: ParentNode): void {
  for (const change of all(root, "w:del", "w:moveFrom", "w:ins", "w:moveTo")) {
    const mark = /del|From/.test(change.name) ? "deleted" : "inserted";
    // anydoc reads only what was inserted.
    change.name = "w:ins";
    if (all(change, "w:t", "w:delText").length > 0) surround(change, MARKS[mark], run);
  }
  for (const words of all(root, "w:delText")) words.name = "w:t";
}

/** Those that Word stores as elements. Without its hyphen, 10-20 would read 1020. */
function markCharacters(root: ParentNode): void {
  for (const fonts of all(root, "w:rFonts")) {
    const { "w:ascii": font = "" } = fonts.attribs;
    const holder = fonts.parent?.parent;
    if (!holder || !isSymbolFont(font)) continue;
    for (const words of all(holder, "w:t"))
      replaceElement(words, text(symbolsOf(font, textContent(words))));
  }
  for (const hyphen of all(root, "w:noBreakHyphen")) replaceElement(hyphen, text("-"));
  for (const symbol of all(root, "w:sym")) {
    const { "w:font": font = "", "w:char": code = "" } = symbol.attribs;
    replaceElement(symbol, text(symbolOf(font, Number.parseInt(code, 16))));
  }
  for (const ruby of all(root, "w:ruby")) {
    const [base, reading] = [child(ruby, "w:rubyBase"), child(ruby, "w:rt")].map(wordsOf);
    replaceElement(ruby, text(`${base}(${reading})`));
  }
}

/** The older kind of checkbox and list keeps its value outside the text. */
function markFormFields(root: ParentNode): void {
  for (const field of all(root, "w:checkBox", "w:ddList")) {
    const start = field.parent?.parent;
    const state = child(field, "w:checked") ?? child(field, "w:default");
    const chosen = Number(valueOf(field, "w:result") ?? valueOf(field, "w:default") ?? 0);
    const value =
      field.name === "w:checkBox"
        ? checkbox(state && !/^(0|false|off)$/.test(state.attribs["w:val"] ?? ""))
        : (all(field, "w:listEntry")[chosen]?.attribs["w:val"] ?? "");
    const holder = start?.parent;
    if (holder) holder.children.splice(holder.children.indexOf(start), 0, text(value));
  }
}

function markPositions(root: ParentNode, ofStyle: Map<unknown, string | undefined>): void {
  for (const properties of all(root, "w:rPr")) {
    const position =
      valueOf(properties, "w:vertAlign") ?? ofStyle.get(valueOf(properties, "w:rStyle"));
    const mark = POSITIONS[position ?? ""];
    if (!mark || !properties.parent) continue;
    for (const words of all(properties.parent, "w:t")) surround(words, MARKS[mark]);
  }
}

function valueOf(parent: Element | undefined, name: string): string | undefined {
  return child(parent, name)?.attribs["w:val"];
}

function text(words: string): Element {
  return element("w:t", [words], { "xml:space": "preserve" });
}

function run(words: string): Element {
  return element("w:r", [text(words)]);
}

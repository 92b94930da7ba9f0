import { gfm } from "@joplin/turndown-plugin-gfm";
import Turndown from "turndown";
import { selectAll } from "./visible";

const turndown = new Turndown({
  headingStyle: "atx",
  codeBlockStyle: "fenced",
  bulletListMarker: "-",
})
  .use(gfm)
  // The plugin keeps a table as HTML if it has lists or code in its cells.
  .addRule("layout", {
    filter: (node) =>
      /^(TABLE|THEAD|TBODY|TFOOT|TR|TH|TD)$/.test(node.nodeName) &&
      Boolean(
        node.closest("table")?.querySelector("table,ul,ol,pre,blockquote,hr,h1,h2,h3,h4,h5,h6"),
      ),
    replacement: (content) => `\n\n${content}\n\n`,
  })
  .addRule("link", {
    filter: (node) => node.nodeName === "A" && node.hasAttribute("href"),
    // Without its tooltip, and without the empty lines that blocks inside it would bring.
    replacement(content, node) {
      const address = node.getAttribute("href")?.replace(/[()]/g, "\\$&");
      const link = `[${content.trim()}](${address})`;
      return content.includes("\n") ? `\n\n${link}\n\n` : link;
    },
  })
  .addRule("raised", { filter: "sup", replacement: (content) => `^${content}^` })
  .addRule("lowered", { filter: "sub", replacement: (content) => `~${content}~` })
  .addRule("label", {
    filter: ["option", "button", "summary", "legend"],
    replacement: (content) => ` ${content} `,
  });

/** The words of the elements that have no text of their own, or whose text would run together. */
const WORDS: Record<string, (element: Element) => string | null | undefined> = {
  svg: (drawing) =>
    selectAll(drawing, "text")
      .map((label) => label.textContent)
      .join(" "),
  math: (formula) =>
    formula.getAttribute("alttext") ??
    formula.querySelector("annotation")?.textContent ??
    formula.textContent,
  "img:not([src])": (image) => image.getAttribute("alt"),
  "input:not([type=hidden]):not([type=password]):not([type=checkbox]):not([type=radio])": (field) =>
    field.getAttribute("value"),
  "input[checked]": () => "☑",
  "iframe[src],frame[src]": (frame) => `(Embedded page: ${frame.getAttribute("src")})`,
};

export function markdownOf(document: Document): string {
  for (const [selector, wordsOf] of Object.entries(WORDS)) {
    for (const element of selectAll(document, selector)) {
      element.replaceWith(` ${wordsOf(element) ?? ""} `);
    }
  }
  for (const table of selectAll(document, "table")) repeatSpanningCells(table);
  return turndown.turndown(document.body);
}

/** Markdown has no cell of several rows, and without one the cells after it would shift left. */
function repeatSpanningCells(table: Element): void {
  const spanning: { cell: Element; column: number; rowsLeft: number }[] = [];
  const width = (cell: Element): number => Number(cell.getAttribute("colspan")) || 1;
  for (const row of selectAll(table, "tr").filter((one) => one.closest("table") === table)) {
    const above = spanning.filter((span) => span.rowsLeft-- > 0);
    let column = 0;
    for (const next of [...Array.from(row.children), null]) {
      for (let span; (span = above.find((one) => one.column === column));) {
        row.insertBefore(span.cell.cloneNode(true), next);
        column += Math.max(1, width(span.cell));
      }
      if (!next) break;
      const rowsLeft = Number(next.getAttribute("rowspan")) - 1;
      if (rowsLeft > 0) spanning.push({ cell: next, column, rowsLeft });
      column += width(next);
    }
  }
}

import { gfm } from "@joplin/turndown-plugin-gfm";
import { createDocument } from "@mixmark-io/domino";
import { Readability } from "@mozilla/readability";
import sniffEncoding from "html-encoding-sniffer";
import { parseHTML } from "linkedom";
import Turndown from "turndown";
import type { FetchedPage } from "./fetch-tool";

const BYTE_ORDER_MARK_BYTES = 3;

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
  });

/** A page can make this take any time and memory, so the host decides where it runs. */
export function extractPageText({ bytes, charset, url, isHtml }: FetchedPage): string {
  const encoding = sniffEncoding(isHtml ? bytes : bytes.subarray(0, BYTE_ORDER_MARK_BYTES), {
    transportLayerEncodingLabel: charset,
    defaultEncoding: guessEncoding(bytes),
  });
  // Unless it streams, Node 20 takes windows-1252 for Latin-1, and loses quotes and the euro sign.
  const text = new TextDecoder(encoding).decode(bytes, { stream: true });
  return isHtml ? markdownOf(text, url) : text;
}

/** A stray byte among other characters of UTF-8 does not make a page Windows-1252. */
function guessEncoding(bytes: Uint8Array): string {
  const text = new TextDecoder().decode(bytes);
  return /[\x80-\ufffc]/.test(text) ? "UTF-8" : "windows-1252";
}

function markdownOf(html: string, url: string): string {
  // Only the first parser repairs markup as a browser does, and only the second suits Readability.
  const { document } = parseHTML(createDocument(html, true).documentElement.outerHTML);
  for (const unseen of document.querySelectorAll("script,style,template,svg,[hidden]")) {
    unseen.remove();
  }
  resolveLinks(document, url);
  const whole = document.body.innerHTML;
  const article = new Readability(document, { keepClasses: true }).parse();
  const title = article?.title && `# ${article.title}`;
  return [title, turndown.turndown(article?.content ?? whole)].filter(Boolean).join("\n\n");
}

/** Drops what cannot be fetched, such as scripts and images written out in their address. */
function resolveLinks(document: Document, url: string): void {
  const declared = document.querySelector("base[href]")?.getAttribute("href") ?? "";
  const base = URL.parse(declared, url) ?? url;
  for (const element of document.querySelectorAll("a[href],img[src]")) {
    const attribute = element.localName === "a" ? "href" : "src";
    const link = URL.parse(element.getAttribute(attribute) ?? "", base.toString());
    if (link && /^(https?|mailto):$/.test(link.protocol))
      element.setAttribute(attribute, link.href);
    else element.removeAttribute(attribute);
  }
}

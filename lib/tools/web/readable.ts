import { createDocument } from "@mixmark-io/domino";
import sniffEncoding from "html-encoding-sniffer";
import type { FetchedPage } from "./fetch-tool";
import { markdownOf } from "./html-markdown";
import { resolveLinks, trimLinks } from "./links";
import { keepVisible, removeMenus } from "./visible";

const BYTE_ORDER_MARK_BYTES = 3;
/** More than this before the main content goes after it, so that a first page has the content. */
const MAX_LEAD_CHARS = 2_000;
/** Marks where the main content begins. It is no character, so no page needs it. */
const MAIN_MARK = "\uFDD0";

/** A page can make this take any time and memory, so the host decides where it runs. */
export function extractPageText(page: FetchedPage): string {
  const { bytes, charset, isHtml } = page;
  const encoding = sniffEncoding(isHtml ? bytes : bytes.subarray(0, BYTE_ORDER_MARK_BYTES), {
    transportLayerEncodingLabel: charset,
    defaultEncoding: guessEncoding(bytes),
  });
  // Unless it streams, Node 20 takes windows-1252 for Latin-1, and loses quotes and the euro sign.
  const text = new TextDecoder(encoding).decode(bytes, { stream: true });
  return isHtml ? readHtml(text, page) : text;
}

/** A stray byte among other characters of UTF-8 does not make a page Windows-1252. */
function guessEncoding(bytes: Uint8Array): string {
  const text = new TextDecoder().decode(bytes);
  return /[\x80-\ufffc]/.test(text) ? "UTF-8" : "windows-1252";
}

function readHtml(html: string, { url, withMenus }: FetchedPage): string {
  // Without its tags, what a page shows when scripts do not run is parsed like all else.
  const document = createDocument(html.replace(/<\/?noscript\b[^<>]*>/gi, ""), true);
  keepVisible(document);
  const hadMenus = !withMenus && removeMenus(document);
  resolveLinks(document, url);
  if (!withMenus) trimLinks(document, url);
  const { title } = document;
  const heading = document.querySelector("h1");
  const isTitled = title === "" || title === heading?.textContent.trim();
  // Markup that ends the head early leaves the title in the body.
  document.body.querySelector("title")?.remove();
  (document.querySelector("main,[role=main]") ?? heading)?.before(MAIN_MARK);
  const [lead = "", ...main] = markdownOf(document).split(MAIN_MARK);
  const parts =
    lead.length > MAX_LEAD_CHARS && main.length > 0
      ? [main.join(""), "[What comes before that on the page:]", lead]
      : [lead + main.join("")];
  if (!parts.join("").trim()) return "";
  if (!isTitled) parts.unshift(`# ${title}`);
  if (hadMenus) parts.push("[The site's menus are left out. For them, fetch with `menus`.]");
  return parts.map((part) => part.trim()).join("\n\n");
}

import { createDocument } from "@mixmark-io/domino";
import Turndown from "turndown";
import type { DocumentText } from "@/lib/domain/documents";
import { LEFT_OUT, leftOutAttachments } from "./left-out";
import { link, oneLine, pictureNote, tableRow } from "./markdown";
import { marked, resolveMarks } from "./marks";

export interface Mail {
  /** In the order to show them. Empty ones are not shown. */
  fields: Record<string, string | undefined>;
  html?: string;
  text?: string;
  attachments: string[];
}

const turndown = new Turndown({
  headingStyle: "atx",
  bulletListMarker: "-",
  emDelimiter: "*",
  codeBlockStyle: "fenced",
  br: "",
})
  .addRule("unseen", { filter: ["style", "script", "title"], replacement: () => "" })
  .addRule("struck", {
    filter: (node) =>
      /^(S|DEL|STRIKE)$/.test(node.nodeName) ||
      /line-through/.test(node.getAttribute("style") ?? ""),
    replacement: (words) => `~~${words}~~`,
  })
  .addRule("shifted", {
    filter: ["sup", "sub"],
    replacement: (words, { nodeName }) => marked(nodeName === "SUP" ? "raised" : "lowered", words),
  })
  .addRule("link", {
    filter: "a",
    replacement: (words, node) => link(words.trim(), node.getAttribute("href") ?? undefined),
  })
  .addRule("picture", {
    filter: "img",
    replacement: (_, node) =>
      node.getAttribute("alt") ? pictureNote(node.getAttribute("alt")) : "",
  })
  // Mail is often laid out in tables within tables, whose rows hold no data.
  .addRule("row", {
    filter: (node) =>
      node.nodeName === "TR" && node.children.length > 1 && !node.querySelector("table"),
    replacement: (_, row) => `\n${tableRow(Array.from(row.children).flatMap(cellsOf))}\n`,
  });
// The words must be found as they were written.
turndown.escape = (words) => words;

function cellsOf(cell: Element): string[] {
  const width = Math.min(Number(cell.getAttribute("colspan")) || 1, 100);
  return Array.from({ length: width }, (_, at) =>
    at ? "" : turndown.turndown(cell as HTMLElement),
  );
}

/** The HTML is preferred, since the plain form of a mail loses its tables, or is only a stub. */
export function writeMail(format: "eml" | "msg", mail: Mail): DocumentText {
  const { fields, html = "", text = "", attachments } = mail;
  const header = Object.entries({ ...fields, Attachments: attachments.join(", ") }).flatMap(
    ([name, value]) => (value ? [`${name}: ${oneLine(value)}\n`] : []),
  );
  const body = resolveMarks(turndown.turndown(createDocument(html, true).body)) || text;
  const tidy = body
    .replaceAll("\u00A0", " ")
    .split(/\r?\n/)
    .map((line) => line.trimEnd());
  return {
    format,
    text: `${header.join("")}\n${tidy
      .join("\n")
      .replace(/\n{3,}/g, "\n\n")
      .trim()}\n`,
    leftOut: [
      ...(attachments.some((name) => /smime\.p7m|pgp-encrypted/.test(name)) && !body.trim()
        ? ["Its text is left out, because it is encrypted or sealed with a signature."]
        : []),
      ...(/<img\b/i.test(html) ? [LEFT_OUT.pictures] : []),
      ...leftOutAttachments(attachments),
    ],
  };
}

export function mailbox(name: string | undefined, address: string | undefined): string {
  // Exchange's own addresses, such as "/o=Firm/ou=…", mean nothing to a reader.
  if (name && address?.startsWith("/")) return name;
  return name && address && name !== address ? `${name} <${address}>` : name || address || "";
}

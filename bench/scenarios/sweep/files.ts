import { docxOf, formOf, pdfOf, xlsxOf, zipOf } from "@/e2e/support/documents";
import type { ApiInit } from "@/e2e/support/server";
import { times } from "../../support/scenario";
import { callTool, fetchAll, sentence, type Feature, type Setting } from "./setting";

/** Attachments, the workspace and the tools that work in it. The inputs are made beforehand. */
export async function fileFeatures(setting: Setting, siteUrl: string): Promise<Feature[]> {
  const { n, server, chatId } = setting;
  const chat = `/api/sessions/${chatId}`;
  const lines = times(n, sentence);
  const files = lines.map((line, at): [string, string] => [
    `d${at % 10}/${at}.txt`,
    line.repeat(10),
  ]);
  const rows = times(n * 10, (at) => [`Item ${at}`, at, at / 7]);
  const attachments: string[] = [];

  const upload = (path: string, body: ApiInit["body"]) => async () => {
    attachments.push((await server.http.json<{ id: string }>(`/api/uploads${path}`, { body })).id);
  };
  const tool = (name: string, args: object, expected: RegExp) => () =>
    callTool(setting, [name, args], expected);
  const get = (path: string) => () => fetchAll(setting, path);

  async function attach(): Promise<void> {
    await server.http.json(`${chat}/messages`, { body: { text: "Files.", attachments } });
    await server.untilQuiet(chatId);
  }

  const path = "ledger.txt";
  const content = lines.map((line) => `${line}\n`).join("");
  const edit = { path, old_text: "Entry 1 of", new_text: "Item 1 of" };
  const command = "sort ledger.txt ledger.txt | uniq -c | wc -l";
  return [
    ["Upload text of 10n kB", upload("?name=a.txt", Buffer.from(lines.join("\n").repeat(100)))],
    ["Upload a PDF of n/10 pages", upload("?name=b.pdf", pdfOf(lines.slice(0, n / 10)))],
    ["Upload a Word file of n paragraphs", upload("?name=c.docx", await docxOf(...lines))],
    ["Upload a workbook of 10n rows", upload("?name=d.xlsx", await xlsxOf({ rows }))],
    ["Upload a zip of n files", upload("?name=e.zip", await zipOf(Object.fromEntries(files)))],
    ["Upload a folder of n files", upload("/folder?name=f", formOf(files))],
    ["Send them all to the agent", attach],
    ["`write_file`, n lines", tool("write_file", { path, content }, /ledger/)],
    ["`read_file`", tool("read_file", { path }, /Entry 1 of/)],
    ["`edit_file`", tool("edit_file", edit, /1 line added/)],
    ["`list_files`, 2n files", tool("list_files", { glob: "**/*.txt" }, /d1\/1\.txt/)],
    ["`search_files`", tool("search_files", { query: "Entry 3 of" }, /d3\/3\.txt/)],
    ["`shell`, sorting 2n lines", tool("shell", { command }, new RegExp(`\\b${n}\\b`))],
    ["`web_fetch`, n paragraphs", tool("web_fetch", { url: `${siteUrl}/${n}` }, /Entry 1 of/)],
    ["`workflow`, 1000n turns of a loop", tool("workflow", { script: countTo(n * 1_000) }, /000/)],
    ["Download a file", get(`${chat}/files/content?path=${path}`)],
    ["Download the workspace as a zip", get(`${chat}/files/zip`)],
  ];
}

const countTo = (limit: number): string => `let at = 0; while (at < ${limit}) at++; return at;`;

/** The page at `/n`. */
export function articleAt(path: string): string {
  const paragraphs = times(Number(path.slice(1)), (at) => `<p>${sentence(at)}</p>`);
  return `<!doctype html><title>Ledger</title><article>${paragraphs.join("")}</article>`;
}

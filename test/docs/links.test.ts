import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { marked, type Token } from "marked";
import { expect, test } from "vitest";
import { ROOT } from "@/e2e/support/process";

const PAGES = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync(join(ROOT, "docs"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => join("docs", name)),
];

/** Only tracked folders count, so that a path in the build or the data folder is not looked for. */
const SOURCE_FOLDERS = new Set(
  execFileSync("git", ["ls-files"], { cwd: ROOT, encoding: "utf8" }).match(/^[^/\n]+(?=\/)/gm),
);

function tokensOf(page: string) {
  const tokens: Token[] = [];
  const tree = marked.lexer(readFileSync(join(ROOT, page), "utf8"));
  void marked.walkTokens(tree, (token) => void tokens.push(token));
  return tokens;
}

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(page: string) {
  return tokensOf(page)
    .flatMap((token) => (token.type === "heading" ? [token.text.toLowerCase()] : []))
    .map((text) => text.replace(/[^\p{L}\p{N}_ -]/gu, "").replaceAll(" ", "-"));
}

function linkResolves(page: string, href: string) {
  if (URL.canParse(href)) return true;
  const [path, anchor] = href.split("#");
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

function isMissingPath(code: string) {
  const folder = /^([\w.-]+)\/[\w./[\]()-]*$/.exec(code)?.[1];
  return folder !== undefined && SOURCE_FOLDERS.has(folder) && !existsSync(join(ROOT, code));
}

test.each(PAGES)("the links, pictures and repository paths in %s exist", (page) => {
  const broken = tokensOf(page).filter((token) =>
    token.type === "link" || token.type === "image"
      ? !linkResolves(page, token.href)
      : token.type === "codespan" && isMissingPath(token.text),
  );
  expect(broken.map((token) => token.raw)).toEqual([]);
});

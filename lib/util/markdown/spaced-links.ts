import type { TokenizerThis, Tokens } from "marked";

const NAME = String.raw`(?:[^()<>"\n]|\([^()<>"\n]{0,40}\)){1,300}`;
const LINK = new RegExp(String.raw`^(!?)\[([^[\]\n]{0,500})\]\((?![a-z]+://)(${NAME}\.\w{1,8})\)`);

/** Reads `[text](net revenue.png)`, which models write although CommonMark allows no such space. */
export function spacedLink(
  this: TokenizerThis,
  source: string,
): Tokens.Link | Tokens.Image | undefined {
  const [raw, bang, text = "", address = ""] = LINK.exec(source) ?? [];
  const href = address.trim();
  if (!raw || !href.includes(" ")) return undefined;
  const link = { raw, href, title: null, text, tokens: this.lexer.inlineTokens(text) };
  return bang ? { type: "image", ...link } : { type: "link", ...link };
}

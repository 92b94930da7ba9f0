import { walkTokens, type MarkedToken } from "marked";
import { isFileAddress } from "@/lib/domain/shown-files";
import { CHART_LANGUAGE, isSlowToParse, splitMarkdownBlocks } from "@/lib/util/markdown/blocks";
import { languageOf, lexMarkdown } from "@/lib/util/markdown/lex";

/** A link or a definition that is not plainly to the web, or a chart. */
const MAY_NAME_FILE = new RegExp(String.raw`\][(:](?!https?://)|${CHART_LANGUAGE}`, "i");
/** Parsing holds up the server, so this is all of one reply that is searched. */
const MAX_PARSED_CHARS = 400_000;

export interface Mentions {
  /** By address, whether it must be a file. A link may as well be to a folder, or to a page. */
  addresses: Map<string, boolean>;
  /** The source of each chart. */
  charts: string[];
}

/** Most replies end here, and are never parsed. */
export function mayNameFile(text: string): boolean {
  return MAY_NAME_FILE.test(text);
}

/** The files and the charts in Markdown, read as the page reads it. */
export function findMentions(texts: string[]): Mentions {
  const mentions: Mentions = { addresses: new Map(), charts: [] };
  let room = MAX_PARSED_CHARS;
  for (const text of texts) {
    const blocks = isSlowToParse(text) ? splitMarkdownBlocks(text) : [text];
    for (const block of blocks.filter((one) => mayNameFile(one) && !isSlowToParse(one))) {
      if ((room -= block.length) >= 0) addMentions(block, mentions);
    }
  }
  return mentions;
}

function addMentions(block: string, { addresses, charts }: Mentions): void {
  try {
    void walkTokens(lexMarkdown(block), (found) => {
      const token = found as MarkedToken;
      if (token.type === "code" && languageOf(token) === CHART_LANGUAGE) {
        charts.push(token.text);
      } else if ((token.type === "link" || token.type === "image") && isFileAddress(token.href)) {
        addresses.set(token.href, token.type === "image" || addresses.get(token.href) === true);
      }
    });
  } catch (error) {
    // It is nested deeply enough to overflow the parser, so the page shows it as plain text.
    if (!(error instanceof RangeError)) throw error;
  }
}

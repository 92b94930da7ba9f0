import type { MarkedToken, Token, Tokens } from "marked";
import { createElement, Fragment, type ReactNode, use } from "react";
import { FileMention } from "@/components/files/file-mention";
import { InsideLink } from "@/components/files/mention-context";
import { isSafeLink } from "@/lib/client/browser/hrefs";
import { decodeEntities } from "@/lib/client/markdown/entities";
import { endsInFence } from "@/lib/client/markdown/open-marks";
import { CHART_LANGUAGE } from "@/lib/util/markdown/blocks";
import { languageOf } from "@/lib/util/markdown/lex";
import type { MathsToken } from "@/lib/util/markdown/maths";
import { KEYBOARD_SCROLL_PROPS } from "./keyboard";
import { CodeBlock } from "./rich/code-block";
import { ChartFence, Diagram, TableControls } from "./rich/extras";
import { Maths } from "./rich/maths";

function SafeLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  if (use(InsideLink) || !isSafeLink(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer nofollow">
      <InsideLink value>{children}</InsideLink>
    </a>
  );
}

function Link({ address, children }: { address: string; children: ReactNode }): ReactNode {
  return (
    <FileMention address={address} content={{ words: children }}>
      <SafeLink href={decodeEntities(address)}>{children}</SafeLink>
    </FileMention>
  );
}

/** Only a workspace's is drawn. Fetching another would send a model's words to another host. */
function Image({ address, alt }: { address: string; alt: string }): ReactNode {
  return (
    <FileMention address={address} content={{ alt }}>
      <SafeLink href={decodeEntities(address)}>{alt ? `Image: ${alt}` : "Image"}</SafeLink>
    </FileMention>
  );
}

/** The parser's tokens as elements. Whatever they hold is text to React, so none becomes HTML. */
export function renderTokens(tokens: Token[]): ReactNode {
  return (tokens as (MarkedToken | MathsToken)[]).map((token, index) => (
    <Fragment key={index}>{renderToken(token)}</Fragment>
  ));
}

function renderToken(token: MarkedToken | MathsToken): ReactNode {
  switch (token.type) {
    case "text":
      return token.tokens ? renderTokens(token.tokens) : decodeEntities(token.raw);
    case "escape":
      return token.text;
    case "html":
      return token.block ? <p className="whitespace-pre-wrap">{token.text}</p> : token.text;
    case "paragraph":
      return <p>{renderTokens(token.tokens)}</p>;
    case "heading":
      return createElement(`h${token.depth}`, null, renderTokens(token.tokens));
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return createElement(token.type, null, renderTokens(token.tokens));
    case "br":
    case "hr":
      return createElement(token.type);
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      return renderCode(token);
    case "maths":
      return <Maths tex={token.tex} source={token.raw.trim()} isDisplay={token.isDisplay} />;
    case "link":
      return renderLink(token);
    case "image":
      return <Image address={token.href} alt={decodeEntities(token.text)} />;
    case "list":
      return renderList(token);
    case "list_item":
      return (
        <li className={token.task ? "task-list-item" : undefined}>{renderTokens(token.tokens)}</li>
      );
    case "checkbox":
      return (
        <>
          <input type="checkbox" aria-label="Done" checked={token.checked} disabled />{" "}
        </>
      );
    case "table":
      return renderTable(token);
    case "def":
    case "space":
      return null;
  }
}

function renderCode(token: Tokens.Code): ReactNode {
  const { text, raw } = token;
  const language = languageOf(token);
  const isOpen = endsInFence(raw);
  if (language === CHART_LANGUAGE) return <ChartFence source={text} isOpen={isOpen} />;
  if (language === "mermaid") return <Diagram source={text} isOpen={isOpen} />;
  if (language === "math" && !isOpen) return <Maths tex={text} source={text} isDisplay />;
  return <CodeBlock code={text} language={language} isOpen={isOpen} />;
}

function renderLink({ raw, href, text, tokens }: Tokens.Link): ReactNode {
  const isBareAddress = !raw.startsWith("[");
  if (isBareAddress) return <SafeLink href={href}>{text}</SafeLink>;
  return <Link address={href}>{renderTokens(tokens)}</Link>;
}

function renderList({ ordered, start, items }: Tokens.List): ReactNode {
  if (!ordered) return <ul>{renderTokens(items)}</ul>;
  return <ol start={Number(start)}>{renderTokens(items)}</ol>;
}

function renderTable(table: Tokens.Table): ReactNode {
  return (
    <div className="table-block">
      <div className="table-frame" {...KEYBOARD_SCROLL_PROPS}>
        <table>
          <thead>{renderRow(table.header)}</thead>
          <tbody>{table.rows.map(renderRow)}</tbody>
        </table>
      </div>
      <TableControls table={table} />
    </div>
  );
}

function renderRow(cells: Tokens.TableCell[], place = 0): ReactNode {
  return (
    <tr key={place}>
      {cells.map(({ header, align, tokens }, key) =>
        createElement(
          header ? "th" : "td",
          { key, style: align ? { textAlign: align } : undefined },
          renderTokens(tokens),
        ),
      )}
    </tr>
  );
}

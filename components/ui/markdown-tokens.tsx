import type { MarkedToken, Token, Tokens } from "marked";
import { parseEntities } from "parse-entities";
import { createContext, createElement, Fragment, type ReactNode, use } from "react";
import { isSafeLink } from "@/lib/client/addresses";
import { endsInFence } from "@/lib/client/markdown/ending";
import type { MathsToken } from "@/lib/client/markdown/maths";
import { SCROLLS_BY_KEYS } from "./keys";
import { CodeBlock } from "./rich/code-block";
import { Diagram } from "./rich/diagram";
import { Maths } from "./rich/maths";

const InsideLink = createContext(false);

function SafeLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  if (use(InsideLink) || !isSafeLink(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer nofollow">
      <InsideLink value>{children}</InsideLink>
    </a>
  );
}

/** The parser's tokens as elements. Whatever they hold is text to React, so none becomes HTML. */
export function drawTokens(tokens: Token[]): ReactNode {
  return (tokens as (MarkedToken | MathsToken)[]).map((token, index) => (
    <Fragment key={index}>{drawToken(token)}</Fragment>
  ));
}

function drawToken(token: MarkedToken | MathsToken): ReactNode {
  switch (token.type) {
    case "text":
      return token.tokens ? drawTokens(token.tokens) : decoded(token.raw);
    case "escape":
      return token.text;
    case "html":
      return token.block ? <p className="whitespace-pre-wrap">{token.text}</p> : token.text;
    case "paragraph":
      return <p>{drawTokens(token.tokens)}</p>;
    case "heading":
      return createElement(`h${token.depth}`, null, drawTokens(token.tokens));
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return createElement(token.type, null, drawTokens(token.tokens));
    case "br":
    case "hr":
      return createElement(token.type);
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      return drawCode(token);
    case "maths":
      return <Maths tex={token.tex} source={token.raw.trim()} isDisplay={token.isDisplay} />;
    case "link":
      return drawLink(token);
    case "image":
      // Fetching an image would send whatever a model put in its address to another host.
      return (
        <SafeLink href={decoded(token.href)}>
          {token.text ? `Image: ${decoded(token.text)}` : "Image"}
        </SafeLink>
      );
    case "list":
      return drawList(token);
    case "list_item":
      return (
        <li className={token.task ? "task-list-item" : undefined}>{drawTokens(token.tokens)}</li>
      );
    case "checkbox":
      return (
        <>
          <input type="checkbox" aria-label="Done" checked={token.checked} disabled />{" "}
        </>
      );
    case "table":
      return drawTable(token);
    case "def":
    case "space":
      return null;
  }
}

function decoded(text: string): string {
  return text.includes("&") ? parseEntities(text, { nonTerminated: false }) : text;
}

function drawCode({ lang = "", text, raw }: Tokens.Code): ReactNode {
  const language = lang.split(/\s/, 1)[0]!.toLowerCase();
  const isOpen = endsInFence(raw);
  if (language === "mermaid") return <Diagram source={text} isOpen={isOpen} />;
  if (language === "math" && !isOpen) return <Maths tex={text} source={text} isDisplay />;
  return <CodeBlock code={text} language={language} isOpen={isOpen} />;
}

function drawLink({ raw, href, text, tokens }: Tokens.Link): ReactNode {
  const isBareAddress = !raw.startsWith("[");
  if (isBareAddress) return <SafeLink href={href}>{text}</SafeLink>;
  return <SafeLink href={decoded(href)}>{drawTokens(tokens)}</SafeLink>;
}

function drawList({ ordered, start, items }: Tokens.List): ReactNode {
  if (!ordered) return <ul>{drawTokens(items)}</ul>;
  return <ol start={Number(start)}>{drawTokens(items)}</ol>;
}

function drawTable({ header, rows }: Tokens.Table): ReactNode {
  return (
    <div className="table-frame" {...SCROLLS_BY_KEYS}>
      <table>
        <thead>{drawRow(header)}</thead>
        <tbody>{rows.map(drawRow)}</tbody>
      </table>
    </div>
  );
}

function drawRow(cells: Tokens.TableCell[], place = 0): ReactNode {
  return (
    <tr key={place}>
      {cells.map(({ header, align, tokens }, key) =>
        createElement(
          header ? "th" : "td",
          { key, style: align ? { textAlign: align } : undefined },
          drawTokens(tokens),
        ),
      )}
    </tr>
  );
}

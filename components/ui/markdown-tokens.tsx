import type { MarkedToken, Token, Tokens } from "marked";
import { parseEntities } from "parse-entities";
import { createContext, createElement, Fragment, type ReactNode, use } from "react";
import { isSafeLink } from "@/lib/client/addresses";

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
  return (tokens as MarkedToken[]).map((token, index) => (
    <Fragment key={index}>{drawToken(token)}</Fragment>
  ));
}

function drawToken(token: MarkedToken): ReactNode {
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

function drawCode({ lang, text }: Tokens.Code): ReactNode {
  const language = lang?.split(/\s/, 1)[0];
  return (
    <pre>
      <code className={language ? `language-${language}` : undefined}>{text}</code>
    </pre>
  );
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
    <div className="table-frame">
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

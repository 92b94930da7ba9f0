import { Component, createContext, memo, type ReactNode, use } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import remend from "remend";
import { isSafeLink } from "@/lib/client/addresses";
import { isSlowToParse, markdownBlocks } from "@/lib/client/markdown-blocks";

const PLUGINS = [remarkGfm];

const InsideLink = createContext(false);

function SafeLink({ href, children }: { href: unknown; children: ReactNode }): ReactNode {
  if (use(InsideLink) || typeof href !== "string" || !isSafeLink(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer nofollow">
      <InsideLink value>{children}</InsideLink>
    </a>
  );
}

const COMPONENTS: Components = {
  a: ({ href, children }) => <SafeLink href={href}>{children}</SafeLink>,
  // Fetching an image would send whatever a model put in its address to another host.
  img: ({ src, alt }) => <SafeLink href={src}>{alt ? `Image: ${alt}` : "Image"}</SafeLink>,
  table: ({ children }) => (
    <div className="table-frame">
      <table>{children}</table>
    </div>
  ),
};

/** Text that is too slow to parse, or nested deeply enough to overflow the parser, stays text. */
class PlainIfUnparsable extends Component<{ text: string; children: ReactNode }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    const { text, children } = this.props;
    const isPlain = this.state.failed || isSlowToParse(text);
    return isPlain ? <p className="whitespace-pre-wrap">{text}</p> : children;
  }
}

function Parsed({ text, unfinished }: { text: string; unfinished: boolean }): ReactNode {
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
      {unfinished ? remend(text, { linkMode: "text-only", katex: false, htmlTags: false }) : text}
    </ReactMarkdown>
  );
}

const Block = memo(function Block(props: { text: string; unfinished: boolean }): ReactNode {
  return (
    <PlainIfUnparsable text={props.text}>
      <Parsed {...props} />
    </PlainIfUnparsable>
  );
});

interface Props {
  text: string;
  /** The text is still streaming, or was cut: marks left open at its end are closed. */
  unfinished?: boolean;
  className?: string;
}

/** Model output. It never becomes HTML and never causes a request. */
export function Markdown({ text, unfinished = false, className = "" }: Props): ReactNode {
  const blocks = unfinished || isSlowToParse(text) ? markdownBlocks(text) : [text];
  return (
    <div dir="auto" className={`prose ${className}`}>
      {blocks.map((block, index) => (
        <Block key={index} text={block} unfinished={unfinished && index === blocks.length - 1} />
      ))}
    </div>
  );
}

import { Lexer } from "marked";
import { Component, memo, type ReactNode } from "react";
import { isSlowToParse, markdownBlocks } from "@/lib/client/markdown-blocks";
import { withEnding } from "@/lib/client/markdown-ending";
import { drawTokens } from "./markdown-tokens";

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
  return drawTokens(new Lexer().lex(unfinished ? withEnding(text) : text));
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

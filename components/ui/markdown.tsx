import { Lexer } from "marked";
import { Component, memo, type ReactNode } from "react";
import { isSlowToParse, markdownBlocks } from "@/lib/client/markdown/blocks";
import { withEnding } from "@/lib/client/markdown/ending";
import { MATHS } from "@/lib/client/markdown/maths";
import { withoutHalfWritten } from "@/lib/client/markdown/stream";
import { Lines } from "./lines";
import { drawTokens } from "./markdown-tokens";

/** Text that is too slow to parse, or nested deeply enough to overflow the parser, stays text. */
class PlainIfUnparsable extends Component<{ text: string; children: ReactNode }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    const { text, children } = this.props;
    if (!this.state.failed && !isSlowToParse(text)) return children;
    return (
      <p className="whitespace-pre-wrap">
        <Lines pieces={[text]} />
      </p>
    );
  }
}

function Parsed({ text, unfinished }: { text: string; unfinished: boolean }): ReactNode {
  return drawTokens(
    new Lexer({ gfm: true, extensions: MATHS }).lex(unfinished ? withEnding(text) : text),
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
  /** The text was cut: marks left open at its end are closed. */
  unfinished?: boolean;
  /** More is coming, so besides that, what cannot be drawn rightly yet waits for it. */
  streaming?: boolean;
  className?: string;
}

/** Model output. It never becomes HTML and never causes a request. */
export function Markdown(props: Props): ReactNode {
  const { text, streaming = false, unfinished = streaming, className = "" } = props;
  const blocks = unfinished || isSlowToParse(text) ? markdownBlocks(text) : [text];
  const last = blocks.at(-1)!;
  if (streaming && !isSlowToParse(last)) blocks[blocks.length - 1] = withoutHalfWritten(last);
  return (
    <div dir="auto" className={`prose ${className}`}>
      {blocks.map((block, index) => (
        <Block key={index} text={block} unfinished={unfinished && index === blocks.length - 1} />
      ))}
    </div>
  );
}

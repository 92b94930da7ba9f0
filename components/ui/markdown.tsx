import { memo, type ReactNode } from "react";
import { ShownFilesContext, type ShownFiles } from "@/components/files/mention-context";
import { closeOpenMarks } from "@/lib/client/markdown/open-marks";
import { trimIncompleteSyntax } from "@/lib/client/markdown/stream";
import { isSlowToParse, splitMarkdownBlocks } from "@/lib/util/markdown/blocks";
import { lexMarkdown } from "@/lib/util/markdown/lex";
import { ErrorBoundary } from "./error-boundary";
import { LongText } from "./long-text";
import { renderTokens } from "./markdown-tokens";

function Parsed({ text, unfinished }: { text: string; unfinished: boolean }): ReactNode {
  return renderTokens(lexMarkdown(unfinished ? closeOpenMarks(text) : text));
}

/** Text that is too slow to parse, or nested deeply enough to overflow the parser, stays text. */
const Block = memo(function Block(props: { text: string; unfinished: boolean }): ReactNode {
  const plain = (
    <p className="whitespace-pre-wrap">
      <LongText pieces={[props.text]} />
    </p>
  );
  return (
    <ErrorBoundary fallback={plain}>
      {isSlowToParse(props.text) ? plain : <Parsed {...props} />}
    </ErrorBoundary>
  );
});

interface Props {
  text: string;
  /** The text was cut: marks left open at its end are closed. */
  unfinished?: boolean;
  /** More is coming, so besides that, what cannot be drawn rightly yet waits for it. */
  streaming?: boolean;
  /** Without them, an address in the workspace is only words. */
  files?: ShownFiles;
  className?: string;
}

/** Model output. It never becomes HTML and requests nothing but its own files. */
export function Markdown(props: Props): ReactNode {
  const { text, streaming = false, unfinished = streaming, className = "" } = props;
  const blocks = unfinished || isSlowToParse(text) ? splitMarkdownBlocks(text) : [text];
  const last = blocks.at(-1)!;
  if (streaming && !isSlowToParse(last)) blocks[blocks.length - 1] = trimIncompleteSyntax(last);
  return (
    <div dir="auto" className={`prose ${className}`}>
      <ShownFilesContext value={props.files}>
        {blocks.map((block, index) => (
          <Block key={index} text={block} unfinished={unfinished && index === blocks.length - 1} />
        ))}
      </ShownFilesContext>
    </div>
  );
}

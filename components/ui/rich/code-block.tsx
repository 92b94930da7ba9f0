import { type ReactNode, useMemo } from "react";
import { CopyButton } from "../copy-button";
import { SCROLLS_BY_KEYS } from "../keys";
import { useHighlighter } from "./libraries";

const MAX_HIGHLIGHTED_CHARS = 20_000;

interface Props {
  code: string;
  language: string;
  /** Its last line is still being written. */
  isOpen?: boolean;
  /** Beside the button that copies it. */
  controls?: ReactNode;
  /** In place of the code. */
  children?: ReactNode;
}

export function CodeBlock({ code, language, isOpen, controls, children }: Props): ReactNode {
  return (
    <div className="code-frame">
      <div className="flex h-8 items-center gap-1 ps-4 pe-1 text-xs text-muted select-none">
        <span className="me-auto truncate">{language}</span>
        {controls}
        <CopyButton label="Copy code" text={code} />
      </div>
      {children || <Code code={code} language={language} isOpen={isOpen} />}
    </div>
  );
}

function Code({ code, language, isOpen }: Props): ReactNode {
  // Colouring again at each line, not at each chunk.
  const whole = isOpen ? code.slice(0, code.lastIndexOf("\n") + 1) : code;
  const isWanted = language !== "" && whole.length <= MAX_HIGHLIGHTED_CHARS;
  const highlighter = useHighlighter(isWanted && language !== "mermaid" && language !== "math");
  const coloured = useMemo(
    () => (isWanted && highlighter ? highlighter.highlight(whole, language) : whole),
    [highlighter, isWanted, whole, language],
  );
  return (
    <pre dir="ltr" {...SCROLLS_BY_KEYS}>
      <code className={language ? `language-${language}` : undefined}>
        {coloured}
        {code.slice(whole.length)}
      </code>
    </pre>
  );
}

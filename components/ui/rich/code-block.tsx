import { type ReactNode, useEffect, useState } from "react";
import { CopyButton } from "../copy-button";
import { KEYBOARD_SCROLL_PROPS } from "../keyboard";
import { LongText } from "../long-text";
import type { HighlightedCode } from "./highlighter";
import { useHighlighter } from "./libraries";

const MAX_HIGHLIGHTED_CHARS = 20_000;
const NEVER_HIGHLIGHTED = ["", "mermaid", "math", "vega-lite"];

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
  const highlighted = useHighlightedCode(whole, language);
  return (
    <pre dir="ltr" {...KEYBOARD_SCROLL_PROPS}>
      <code className={`block *:w-max ${language && `language-${language}`}`}>
        <LongText pieces={[...(highlighted?.drawn ?? []), code.slice(highlighted?.code.length)]} />
      </code>
    </pre>
  );
}

/** As much of the code as has been coloured, which lags while it is being written. */
function useHighlightedCode(code: string, language: string): HighlightedCode | undefined {
  const isWanted = !NEVER_HIGHLIGHTED.includes(language) && code.length <= MAX_HIGHLIGHTED_CHARS;
  const highlighter = useHighlighter(isWanted);
  const [latest, setLatest] = useState<HighlightedCode>();
  useEffect(() => {
    const wanted = new AbortController();
    if (isWanted) {
      void highlighter
        ?.highlight({ code, language }, wanted.signal)
        .then((one) => one && setLatest(one));
    }
    return () => wanted.abort();
  }, [highlighter, isWanted, code, language]);
  return isWanted ? highlighter?.highlightedPrefix({ code, language }, latest) : undefined;
}

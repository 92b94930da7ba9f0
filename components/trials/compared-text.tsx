import { type ReactNode, useMemo, useState } from "react";
import { piecesBetween } from "@/lib/client/trials/differences";

/** A longer text, or one with more lines, is folded. */
const FOLD = { chars: 400, lines: 8 };

interface Props {
  text: string | undefined;
  /** The original's, against which words are marked. */
  before: string | undefined;
  showsRemoved: boolean;
}

export function ComparedText({ text, before, showsRemoved }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const pieces = useMemo(
    () => (text && before && text !== before ? piecesBetween(before, text) : undefined),
    [text, before],
  );
  if (!text) return <span className="text-muted">{text === undefined ? "–" : "Empty"}</span>;
  const isLong = text.length > FOLD.chars || text.split("\n").length > FOLD.lines;
  if (isLong && text === before) return <span className="text-muted">The same</span>;
  return (
    <>
      <p
        dir="auto"
        className={`whitespace-pre-wrap ${text === before ? "text-muted" : ""} ${isLong && !isOpen ? "line-clamp-6" : ""}`}
      >
        {pieces?.map(({ kind, text: piece }, at) => {
          if (kind === "same") return piece;
          return kind === "added" ? (
            <ins key={at} className="rounded-xs bg-accent/20 no-underline">
              {piece}
            </ins>
          ) : (
            showsRemoved && (
              <del key={at} className="text-muted">
                {piece}
              </del>
            )
          );
        }) ?? text}
      </p>
      {isLong && (
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
          className="mt-1 rounded text-xs font-medium text-soft hover:text-ink touch:min-h-11"
        >
          {isOpen ? "Show less" : "Show all"}
        </button>
      )}
    </>
  );
}

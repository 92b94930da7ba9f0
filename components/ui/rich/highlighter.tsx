import type { ReactNode } from "react";
import { SerialQueue } from "@/lib/util/serial-queue";
import type { HighlightNode, CodeSnippet } from "./highlighter.worker";

const MAX_CACHED = 50;

export interface HighlightedCode extends CodeSnippet {
  drawn: ReactNode[];
}

const queue = new SerialQueue();
let worker: Worker | undefined;
/** So that a block which is drawn anew, as when its draft is stored, does not flash plain. */
let recent: HighlightedCode[] = [];

/** Resolves to nothing if it is no longer wanted by its turn, or the worker fails. */
export function highlight(
  source: CodeSnippet,
  signal: AbortSignal,
): Promise<HighlightedCode | undefined> {
  return queue.run(async () => {
    const pieces = signal.aborted ? undefined : await askWorker(source);
    if (!pieces) return undefined;
    const highlighted = { ...source, drawn: pieces.map(renderNode) };
    recent = [highlighted, ...recent.filter((one) => !isPrefixOf(one, source))].slice(
      0,
      MAX_CACHED,
    );
    return highlighted;
  });
}

/** The start of the code that has already been highlighted. */
export function highlightedPrefix(
  source: CodeSnippet,
  latest: HighlightedCode | undefined,
): HighlightedCode | undefined {
  return [latest, ...recent].find((one) => one && isPrefixOf(one, source));
}

function isPrefixOf(opening: CodeSnippet, { code, language }: CodeSnippet): boolean {
  return opening.language === language && code.startsWith(opening.code);
}

function askWorker(source: CodeSnippet): Promise<HighlightNode[] | undefined> {
  const asked = (worker ??= new Worker(new URL("./highlighter.worker.ts", import.meta.url)));
  const waiting = new AbortController();
  const { signal } = waiting;
  return new Promise<HighlightNode[] | undefined>((resolve) => {
    // It may not have loaded, so the next block starts another.
    const giveUp = (): void => {
      asked.terminate();
      worker = undefined;
      resolve(undefined);
    };
    asked.addEventListener("message", ({ data }) => resolve(data as HighlightNode[]), { signal });
    asked.addEventListener("error", giveUp, { signal });
    asked.addEventListener("messageerror", giveUp, { signal });
    asked.postMessage(source, {});
  }).finally(() => waiting.abort());
}

function renderNode(piece: HighlightNode, key: number): ReactNode {
  if (typeof piece === "string") return piece;
  return (
    <span key={key} className={piece.name}>
      {piece.pieces.map(renderNode)}
    </span>
  );
}

import type { ReactNode } from "react";
import { Queue } from "@/lib/domain/queue";
import type { Piece, Source } from "./highlighter.worker";

const REMEMBERED = 50;

export interface Coloured extends Source {
  drawn: ReactNode[];
}

const queue = new Queue();
let worker: Worker | undefined;
/** So that a block which is drawn anew, as when its draft is stored, does not flash plain. */
let recent: Coloured[] = [];

/** Resolves to nothing if it is no longer wanted by its turn, or the worker fails. */
export function colour(source: Source, signal: AbortSignal): Promise<Coloured | undefined> {
  return queue.run(async () => {
    const pieces = signal.aborted ? undefined : await askWorker(source);
    if (!pieces) return undefined;
    const coloured = { ...source, drawn: pieces.map(draw) };
    recent = [coloured, ...recent.filter((one) => !opens(one, source))].slice(0, REMEMBERED);
    return coloured;
  });
}

/** The start of the code that has already been highlighted. */
export function colouredSoFar(source: Source, latest: Coloured | undefined): Coloured | undefined {
  return [latest, ...recent].find((one) => one && opens(one, source));
}

function opens(opening: Source, { code, language }: Source): boolean {
  return opening.language === language && code.startsWith(opening.code);
}

function askWorker(source: Source): Promise<Piece[] | undefined> {
  const asked = (worker ??= new Worker(new URL("./highlighter.worker.ts", import.meta.url)));
  const waiting = new AbortController();
  const { signal } = waiting;
  return new Promise<Piece[] | undefined>((resolve) => {
    // It may not have loaded, so the next block starts another.
    const giveUp = (): void => {
      asked.terminate();
      worker = undefined;
      resolve(undefined);
    };
    asked.addEventListener("message", ({ data }) => resolve(data as Piece[]), { signal });
    asked.addEventListener("error", giveUp, { signal });
    asked.addEventListener("messageerror", giveUp, { signal });
    asked.postMessage(source, {});
  }).finally(() => waiting.abort());
}

function draw(piece: Piece, key: number): ReactNode {
  if (typeof piece === "string") return piece;
  return (
    <span key={key} className={piece.name}>
      {piece.pieces.map(draw)}
    </span>
  );
}

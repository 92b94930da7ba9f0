import type { WriteStream } from "node:tty";
import type { Card } from "@/lib/domain/session";
import { oneLine } from "@/lib/util/printable";
import { drawTree, lineageOf, formatStatusCounts, type CardsById } from "./tree-lines";

const FRAME_MS = 100;
const CLEAR_BELOW = "\u001b[J";
/** Unwrapped, a line takes one row whatever its characters' widths, so rows can be counted. */
const WRAP = { off: "\u001b[?7l", on: "\u001b[?7h" };

export interface ProgressView {
  /** Called whenever a card may have changed. */
  show(cards: CardsById): void;
  /** Prints a line that is not redrawn. */
  note(text: string): void;
  /** Stops drawing while a prompt uses the terminal, and catches up afterwards. */
  suspendDuring<Result>(dialogue: () => Promise<Result>): Promise<Result>;
  end(): void;
}

/** `lift` takes what is redrawn off the screen, until the next `show`. */
type Renderer = Omit<ProgressView, "suspendDuring"> & { lift?(): void };

export function createProgressView(stream: WriteStream): ProgressView {
  const renderer =
    stream.isTTY && process.env.TERM !== "dumb" ? terminalRenderer(stream) : logRenderer(stream);
  let latest: CardsById = new Map();
  let isSuspended = false;
  return {
    ...renderer,
    show(cards) {
      latest = cards;
      if (!isSuspended) renderer.show(cards);
    },
    async suspendDuring(dialogue) {
      isSuspended = true;
      renderer.lift?.();
      try {
        return await dialogue();
      } finally {
        isSuspended = false;
        renderer.show(latest);
      }
    },
  };
}

/** For a log: one line each time a child's status changes. */
function logRenderer(stream: WriteStream): Renderer {
  const reported = new Map<string, Card>();
  const note = (text: string): void => void stream.write(`${text}\n`);
  return {
    note,
    show(cards) {
      for (const card of cards.values()) {
        if (reported.get(card.id)?.status === card.status) continue;
        reported.set(card.id, card);
        const labels = lineageOf(card, cards).map(({ label }) => label);
        note(
          oneLine(`[${card.status}] ${labels.join(" > ")}${card.error ? `: ${card.error}` : ""}`),
        );
      }
    },
    end() {
      if (reported.size > 0) note(formatStatusCounts(reported));
    },
  };
}

/** For a terminal: the tree, drawn over itself. */
function terminalRenderer(stream: WriteStream): Renderer {
  let cards: CardsById = new Map();
  let rowsDrawn = 0;
  let frames: NodeJS.Timeout | undefined;
  const startedAt = performance.now();

  function draw(above: string, working: boolean): void {
    const status = working
      ? `Working, ${Math.floor((performance.now() - startedAt) / 1000)} s.`
      : "";
    const footer = `${status} ${cards.size > 0 ? formatStatusCounts(cards) : ""}`.trim();
    // Rows that scroll out of the window can no longer be drawn over.
    const tree = drawTree(cards, Math.max((stream.rows || 24) - 3, 0));
    const lines = footer ? [...tree, footer] : tree;
    const up = rowsDrawn > 0 ? `\u001b[${rowsDrawn}A` : "";
    const body = lines.map((line) => `${line}\n`).join("");
    stream.write(`\r${up}${CLEAR_BELOW}${above}${WRAP.off}${body}${WRAP.on}`);
    rowsDrawn = lines.length;
  }

  return {
    show(latest) {
      cards = latest;
      frames ??= setInterval(() => draw("", true), FRAME_MS);
    },
    note: (text) => draw(`${text}\n`, frames !== undefined),
    lift() {
      clearInterval(frames);
      frames = undefined;
      cards = new Map();
      draw("", false);
    },
    end() {
      clearInterval(frames);
      draw("", false);
      // The tree now stays on the screen.
      cards = new Map();
      rowsDrawn = 0;
    },
  };
}

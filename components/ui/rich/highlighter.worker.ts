import { common, createLowlight } from "lowlight";

// In a worker, since some grammars take a second over a long run of plain words.

export interface Source {
  code: string;
  language: string;
}

export type Piece = string | { name: string; pieces: Piece[] };

const lowlight = createLowlight(common);

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

function pieceOf(node: Node): Piece {
  if (node.type !== "element") return node.type === "text" ? node.value : "";
  const [name] = node.properties.className as [string];
  return { name, pieces: node.children.map(pieceOf) };
}

/** A language is never guessed: code in one that is unknown stays as it is. */
function piecesOf({ code, language }: Source): Piece[] {
  if (!lowlight.registered(language)) return [code];
  return lowlight.highlight(language, code).children.map(pieceOf);
}

addEventListener("message", ({ data }) => postMessage(piecesOf(data as Source)));

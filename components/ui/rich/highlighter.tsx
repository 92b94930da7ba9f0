import { common, createLowlight } from "lowlight";
import type { ReactNode } from "react";

const lowlight = createLowlight(common);

type Piece = ReturnType<typeof lowlight.highlight>["children"][number];

/** A language is never guessed: code in one that is unknown stays as it is. */
export function highlight(code: string, language: string): ReactNode {
  if (!lowlight.registered(language)) return code;
  return lowlight.highlight(language, code).children.map(draw);
}

function draw(piece: Piece, key: number): ReactNode {
  if (piece.type !== "element") return piece.type === "text" && piece.value;
  const [name] = piece.properties.className as string[];
  return (
    <span key={key} className={name}>
      {piece.children.map(draw)}
    </span>
  );
}

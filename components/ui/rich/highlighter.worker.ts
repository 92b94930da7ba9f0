import { common, createLowlight } from "lowlight";

// In a worker, since some grammars take a second over a long run of plain words.

export interface CodeSnippet {
  code: string;
  language: string;
}

export type HighlightNode = string | { name: string; pieces: HighlightNode[] };

const lowlight = createLowlight(common);

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

function toHighlightNode(node: Node): HighlightNode {
  if (node.type !== "element") return node.type === "text" ? node.value : "";
  const [name] = node.properties.className as [string];
  return { name, pieces: node.children.map(toHighlightNode) };
}

/** A language is never guessed: code in one that is unknown stays as it is. */
function highlightSnippet({ code, language }: CodeSnippet): HighlightNode[] {
  if (!lowlight.registered(language)) return [code];
  return lowlight.highlight(language, code).children.map(toHighlightNode);
}

addEventListener("message", ({ data }) => postMessage(highlightSnippet(data as CodeSnippet)));

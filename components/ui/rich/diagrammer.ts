import mermaid, { type InitializeConfig } from "@mermaid-js/mermaid-base";
import { loadScript } from "@/lib/client/browser/scripts";
import { sanitizeMarkup } from "./sanitize-markup";

const CONFIG: InitializeConfig = {
  securityLevel: "strict",
  // Layout holds the page's thread.
  limits: { maxSourceLength: 10_000, maxNodes: 100, maxEdges: 150, maxLayoutWork: 100_000 },
};
/** Takes every colour from prose.css. The default gives each box a pastel, which only charts need. */
const PLAIN: InitializeConfig = { ...CONFIG, theme: "redux", fontFamily: "Arial, sans-serif" };
const CHARTS = ["pie", "gantt"];
/** A wide diagram shrinks this far, and then scrolls. */
const MIN_SCALE = 0.7;
const MAX_CACHED = 50;

const registered = mermaid.registerPlugins([
  { id: "flowchart", loader: () => loadScript(() => import("@mermaid-js/diagram-flowchart")) },
  { id: "sequence", loader: () => loadScript(() => import("@mermaid-js/diagram-sequence")) },
  { id: "state", loader: () => loadScript(() => import("@mermaid-js/diagram-state")) },
  { id: "class", loader: () => loadScript(() => import("@mermaid-js/diagram-class")) },
  { id: "er", loader: () => loadScript(() => import("@mermaid-js/diagram-er")) },
  { id: "pie", loader: () => loadScript(() => import("@mermaid-js/diagram-pie")) },
  { id: "gantt", loader: () => loadScript(() => import("@mermaid-js/diagram-gantt")) },
]);

const drawings = new Map<string, Element>();
let count = 0;

/** So that a reply's diagram does not blink when its stored row takes the place of its draft. */
export function cachedDiagram(source: string): Element | undefined {
  return drawings.get(source);
}

/** Rejects if the source is not valid, is of another kind, or is over the limits. */
export async function renderDiagram(source: string): Promise<Element> {
  await registered;
  const config = CHARTS.includes(mermaid.detectType(source)) ? CONFIG : PLAIN;
  const { svg, width } = await mermaid.render(`diagram-${++count}`, source, { config });
  // A diagram can name classes, which here would be the page's own.
  const drawing = sanitizeMarkup(svg, "class") as SVGElement;
  drawing.style.minWidth = `${width * MIN_SCALE}px`;
  drawing.setAttribute("aria-label", "Diagram");
  drawings.set(source, drawing);
  if (drawings.size > MAX_CACHED) drawings.delete(drawings.keys().next().value!);
  return drawing;
}

import { memo, type ReactNode, useEffect, useState } from "react";
import { Button } from "../button";
import { KEYBOARD_SCROLL_PROPS } from "../keyboard";
import { CodeBlock } from "./code-block";
import { useDiagrammer } from "./libraries";

/** A Mermaid diagram. It is its source until it is whole and drawn, and if it cannot be drawn. */
export const Diagram = memo(function Diagram(props: {
  source: string;
  isOpen: boolean;
}): ReactNode {
  const { source, isOpen } = props;
  const drawing = useDrawing(source, isOpen);
  const [showsSource, showSource] = useState(false);
  const controls = drawing ? (
    <Button variant="ghost" size="small" onClick={() => showSource(!showsSource)}>
      {showsSource ? "Show diagram" : "Show source"}
    </Button>
  ) : (
    drawing === null && "Cannot be drawn"
  );
  return (
    <CodeBlock code={source} language="mermaid" controls={controls}>
      {drawing && !showsSource && (
        <div
          ref={(frame) => frame?.replaceChildren(drawing.cloneNode(true))}
          className="diagram"
          {...KEYBOARD_SCROLL_PROPS}
        />
      )}
    </CodeBlock>
  );
});

/** Undefined until it is known, and null if there is none. */
function useDrawing(source: string, isOpen: boolean): Element | null | undefined {
  const diagrammer = useDiagrammer(true);
  const [drawn, setDrawn] = useState<{ source: string; drawing: Element | null }>();
  const known = drawn?.source === source ? drawn.drawing : diagrammer?.cachedDiagram(source);
  useEffect(() => {
    if (isOpen || known !== undefined) return;
    const keep = (drawing: Element | null): void => setDrawn({ source, drawing });
    diagrammer?.renderDiagram(source).then(keep, () => keep(null));
  }, [diagrammer, source, isOpen, known]);
  return isOpen ? undefined : known;
}

import { memo, type ReactNode } from "react";
import { splitIntoLineRuns } from "@/lib/client/markdown/line-runs";

interface Props {
  pieces: ReactNode[];
}

const Run = memo(
  function Run({ pieces }: Props): ReactNode {
    return <span className="isolate block">{pieces}</span>;
  },
  ({ pieces: before }, { pieces }) =>
    before.length === pieces.length && before.every((piece, at) => piece === pieces[at]),
);

/**
 * Text that keeps its line breaks, and may grow long. The browser lays out and paints a box of text
 * whole, so this is many small boxes, and a new word changes only the last.
 */
export function LongText({ pieces }: Props): ReactNode {
  return splitIntoLineRuns(pieces).map((run, index) => <Run key={index} pieces={run} />);
}

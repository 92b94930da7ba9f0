import type { Tokens } from "marked";
import { type ReactNode, use } from "react";
import { CHART_LANGUAGE } from "@/lib/util/markdown/blocks";
import { IsExcerpt } from "../excerpt";
import { onDemand } from "../on-demand";
import { CodeBlock } from "./code-block";

// The bundler evaluates these tests, and so leaves both parts out of the server's code.
const Chart = onDemand<{ source: string }>(
  async () =>
    typeof window === "undefined" ? () => null : (await import("@/components/charts/chart")).Chart,
  { fallback: () => <div className="chart-placeholder" /> },
);
const TableDownload = onDemand<{ table: Tokens.Table }>(async () =>
  typeof window === "undefined"
    ? () => null
    : (await import("@/components/downloads/table-download")).TableDownload,
);

export const Diagram = onDemand(async () => (await import("./diagram")).Diagram, {
  fallback: ({ source }) => <CodeBlock code={source} language="mermaid" />,
});

/** It is its source until the fence has ended. */
export function ChartFence({ source, isOpen }: { source: string; isOpen: boolean }): ReactNode {
  if (use(IsExcerpt)) return <p className="text-muted">(Chart)</p>;
  return (
    <div className="chart">
      {isOpen ? (
        <CodeBlock code={source} language={CHART_LANGUAGE} isOpen />
      ) : (
        <Chart source={source} />
      )}
    </div>
  );
}

export function TableControls({ table }: { table: Tokens.Table }): ReactNode {
  if (use(IsExcerpt)) return null;
  return (
    <div className="table-download">
      <TableDownload table={table} />
    </div>
  );
}

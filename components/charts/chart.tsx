import { ChartColumn, FileImage, PenTool, Table2 } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { Placeholder } from "@/components/files/placeholder";
import { useFileResolver } from "@/components/files/use-shown-file";
import { Button } from "@/components/ui/button";
import { type DownloadChoice, DownloadMenu } from "@/components/ui/download-menu";
import { CodeBlock } from "@/components/ui/rich/code-block";
import { titleOf } from "@/lib/charts/spec";
import {
  fetchChart,
  locateChart,
  type LocatedChart,
  NOT_SHARED,
} from "@/lib/client/charts/chart-files";
import { csvInThread } from "@/lib/client/charts/chart-thread";
import { pngOf, SVG_TYPE } from "@/lib/client/downloads/png";
import { fileOf } from "@/lib/client/downloads/save-file";
import { CHART_LANGUAGE } from "@/lib/util/markdown/blocks";
import { errorMessage, isProblem } from "@/lib/util/problem";
import { svgFileOf } from "./pictures";
import { Plot } from "./plot";
import { useColorScheme } from "./use-color-scheme";
import { usePicture } from "./use-picture";

/** Around the picture, inside the frame. */
const INSET_PX = 26;

/** A whole `vega-lite` fence. */
export function Chart({ source }: { source: string }): ReactNode {
  const fileAt = useFileResolver();
  const [tries, setTries] = useState(0);
  let chart: LocatedChart;
  try {
    chart = locateChart(source, fileAt);
  } catch (error) {
    if (isProblem(error) && error.status === NOT_SHARED) {
      return <Placeholder icon={ChartColumn} name={titleOf(source)} why={error.message} />;
    }
    return <Broken source={source} why={errorMessage(error)} />;
  }
  return <Located key={tries} chart={chart} onRetry={() => setTries(tries + 1)} />;
}

function Located({ chart, onRetry }: { chart: LocatedChart; onRetry: () => void }): ReactNode {
  const [width, setWidth] = useState(0);
  const [showsSource, showSource] = useState(false);
  const scheme = useColorScheme();
  const picture = usePicture(chart, width > 0 ? { width, scheme } : undefined);
  const measure = useCallback((frame: HTMLDivElement) => {
    const update = (): void => setWidth(frame.offsetWidth - INSET_PX);
    const resizing = new ResizeObserver(update);
    update();
    resizing.observe(frame);
    return () => resizing.disconnect();
  }, []);

  const { source } = chart;
  const title = titleOf(source);
  function content(): ReactNode {
    if (!picture)
      return (
        <div className="chart-placeholder">
          <span className="animate-late">Drawing a chart…</span>
        </div>
      );
    if (picture instanceof Error) {
      const isOwnFault = isProblem(picture) && picture.status < 500;
      return (
        <Broken source={source} why={picture.message} onRetry={isOwnFault ? undefined : onRetry} />
      );
    }
    return (
      <div className="chart-frame">
        <Plot picture={picture} title={title} />
        <div className="flex items-center ps-3 pe-1 pb-1 text-xs text-muted select-none">
          <span className="me-auto">{picture.notes.join(" ")}</span>
          <Button
            variant="ghost"
            size="small"
            aria-expanded={showsSource}
            onClick={() => showSource(!showsSource)}
          >
            Source
          </Button>
          <DownloadMenu label="Download this chart" choices={downloadsOf(chart, title)} />
        </div>
        {showsSource && <Source source={source} />}
      </div>
    );
  }
  return <div ref={measure}>{content()}</div>;
}

function downloadsOf(chart: LocatedChart, title: string): DownloadChoice[] {
  return [
    {
      icon: FileImage,
      name: "Picture (PNG)",
      make: async () =>
        fileOf((await pngOf(await svgFileOf(chart))).bytes, title, "png", "image/png"),
    },
    {
      icon: PenTool,
      name: "Drawing (SVG)",
      make: async () => fileOf(await svgFileOf(chart), title, "svg", SVG_TYPE),
    },
    {
      icon: Table2,
      name: "Data (CSV)",
      make: async () =>
        fileOf(await csvInThread(await fetchChart(chart)), title, "csv", "text/csv"),
    },
  ];
}

function Broken({
  source,
  why,
  onRetry,
}: {
  source: string;
  why: string;
  onRetry?: () => void;
}): ReactNode {
  return (
    <div className="chart-frame">
      <div role="note" className="flex items-center gap-2 px-3 pb-3 text-sm">
        <span className="me-auto text-soft">
          <strong className="text-warn">This chart cannot be drawn.</strong> {why}
        </span>
        {onRetry && (
          <Button size="small" onClick={onRetry}>
            Try again
          </Button>
        )}
      </div>
      <Source source={source} />
    </div>
  );
}

function Source({ source }: { source: string }): ReactNode {
  return (
    <div className="chart-source">
      <CodeBlock code={source} language={CHART_LANGUAGE} />
    </div>
  );
}

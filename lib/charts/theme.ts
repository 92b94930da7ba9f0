import type { Config } from "vega-lite";

export type ColorScheme = "light" | "dark";

/** Where a chart is drawn. */
export interface Canvas {
  width: number;
  scheme: ColorScheme;
}

/** For a download or a document, whatever the screen. */
export const PAPER: Canvas = { width: 720, scheme: "light" };

/** The page's own colours. Vega mixes them, and a download has no style sheet, so they are values. */
const COLORS = {
  light: {
    background: "#ffffff",
    ink: "#1c1b1a",
    soft: "#4b4a47",
    muted: "#696864",
    grid: "#ebebea",
    edge: "#d6d6d5",
    series: "#5f5be0 #12968a #d98310 #d2497f #3a9bdc #7c9a26 #9a55c9 #d65a3a #77766f #8f6b3d",
    ramp: "#e4e3fb #7d7ae6 #27237f",
    diverging: "#b8500f #f0efec #4f4bd8",
  },
  dark: {
    background: "#1b1b1e",
    ink: "#ececee",
    soft: "#bcbcc2",
    muted: "#94949c",
    grid: "#2c2c2f",
    edge: "#414144",
    series: "#9391f7 #3fc4b4 #e9b452 #f283b0 #6cc0f0 #a9c757 #c792ea #f58f72 #a2a2a9 #c4a079",
    ramp: "#2b2a55 #6f6cdd #dad9ff",
    diverging: "#f0a45c #303034 #a3a1ff",
  },
};

/** Below this, a legend beside the chart would leave it too little room. */
const NARROW_PX = 480;
const PLOT_HEIGHT_PX = 240;

/** The defaults of a chart that has this much room. Its own `config` overrides them. */
export function themeOf({ scheme, width }: Canvas): Config {
  const { background, ink, soft, muted, grid, edge, ...palettes } = COLORS[scheme];
  const [series, ramp] = [palettes.series.split(" "), palettes.ramp.split(" ")];
  const isNarrow = width < NARROW_PX;
  const labels = { labelColor: muted, labelFontSize: 11 };
  const titles = { titleColor: soft, titleFontSize: 12, titleFontWeight: 500 } as const;
  return {
    background,
    padding: 2,
    font: "Inter Variable, Inter, Arial, sans-serif",
    view: { stroke: null, continuousWidth: 260, continuousHeight: PLOT_HEIGHT_PX, step: 30 },
    title: {
      anchor: "start",
      color: ink,
      fontSize: 14,
      fontWeight: 600,
      offset: 14,
      subtitleColor: muted,
      subtitleFontSize: 12,
    },
    axis: {
      ...labels,
      ...titles,
      domainColor: edge,
      gridColor: grid,
      labelLimit: isNarrow ? 96 : 180,
      labelPadding: 6,
      labelSeparation: 6,
      ticks: false,
      titlePadding: 10,
    },
    axisYQuantitative: { domain: false, tickCount: 5 },
    axisXTemporal: { grid: false, ticks: true, tickColor: edge },
    legend: {
      ...labels,
      ...titles,
      labelColor: soft,
      labelLimit: 140,
      symbolType: "circle",
      ...(isNarrow && { orient: "bottom", columns: 2 }),
    },
    header: { ...labels, ...titles, labelColor: soft },
    range: {
      category: series,
      ordinal: { scheme: ramp },
      ramp,
      heatmap: ramp,
      diverging: palettes.diverging.split(" "),
    },
    scale: { barBandPaddingInner: 0.25 },
    mark: { color: series[0], tooltip: true },
    arc: { stroke: background, strokeWidth: 1 },
    line: { strokeWidth: 2, strokeJoin: "round" },
    rule: { color: muted },
    text: { color: soft },
    boxplot: { median: { color: background } },
    tooltipFormat: { numberFormat: ",.12~r" },
  };
}

import {
  ChartNoAxesGantt,
  CheckCheck,
  ListTree,
  ScanText,
  Table2,
  type LucideIcon,
} from "lucide-react";
import { type ComponentType, lazy } from "react";
import type { InspectorTab } from "@/lib/client/inspector/location";

export interface TabDefinition {
  id: InspectorTab;
  name: string;
  icon: LucideIcon;
  /** Fills a flex column that is a CSS container, and scrolls by itself. */
  View: ComponentType;
  /** Never offered through a share link. */
  teamOnly?: true;
}

/** In the order shown. Each loads when it is first opened. */
export const TABS: TabDefinition[] = [
  {
    id: "tree",
    name: "Tree",
    icon: ListTree,
    View: lazy(async () => ({ default: (await import("./tree/tree-tab")).TreeTab })),
  },
  {
    id: "timeline",
    name: "Timeline",
    icon: ChartNoAxesGantt,
    View: lazy(async () => ({ default: (await import("./timeline/timeline-tab")).TimelineTab })),
  },
  {
    id: "results",
    name: "Results",
    icon: Table2,
    View: lazy(async () => ({ default: (await import("./results/results-tab")).ResultsTab })),
  },
  {
    id: "model",
    name: "What the model saw",
    icon: ScanText,
    View: lazy(async () => ({ default: (await import("./model/model-tab")).ModelTab })),
    teamOnly: true,
  },
  {
    id: "receipts",
    name: "Receipts",
    icon: CheckCheck,
    View: lazy(async () => ({ default: (await import("./receipts/receipts-tab")).ReceiptsTab })),
  },
];

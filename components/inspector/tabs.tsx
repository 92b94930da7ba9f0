import {
  ChartNoAxesGantt,
  CheckCheck,
  ListTree,
  MessageSquare,
  ScanText,
  Table2,
  type LucideIcon,
} from "lucide-react";
import type { ComponentType, ReactNode } from "react";
import { onDemand } from "@/components/ui/on-demand";
import type { InspectorTab } from "@/lib/client/inspector/location";
import type { LinkTerms } from "@/lib/domain/shares";
import { Loading } from "./controls";

export interface TabDefinition {
  id: InspectorTab;
  name: string;
  /** For a narrow inspector. */
  shortName?: string;
  icon: LucideIcon;
  /** Fills a flex column that is a CSS container, and scrolls by itself. */
  View: ComponentType;
  /** Whether a share link offers it. By default, every link does. */
  isShared?: (link: LinkTerms) => boolean;
}

const LOADING = { fallback: (): ReactNode => <Loading /> };

/** In the order shown. Each loads when it is first opened. */
export const TABS: TabDefinition[] = [
  {
    id: "tree",
    name: "Tree",
    icon: ListTree,
    View: onDemand(async () => (await import("./tree/tree-tab")).TreeTab, LOADING),
  },
  {
    id: "timeline",
    name: "Timeline",
    icon: ChartNoAxesGantt,
    View: onDemand(async () => (await import("./timeline/timeline-tab")).TimelineTab, LOADING),
  },
  {
    id: "results",
    name: "Results",
    icon: Table2,
    View: onDemand(async () => (await import("./results/results-tab")).ResultsTab, LOADING),
  },
  {
    id: "comments",
    name: "Comments",
    icon: MessageSquare,
    View: onDemand(async () => (await import("./comments/comments-tab")).CommentsTab, LOADING),
    isShared: ({ comments }) => comments,
  },
  {
    id: "model",
    name: "What the model saw",
    shortName: "Model",
    icon: ScanText,
    View: onDemand(async () => (await import("./model/model-tab")).ModelTab, LOADING),
    isShared: () => false,
  },
  {
    id: "receipts",
    name: "Receipts",
    icon: CheckCheck,
    View: onDemand(async () => (await import("./receipts/receipts-tab")).ReceiptsTab, LOADING),
  },
];

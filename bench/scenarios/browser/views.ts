import type { Sight } from "./probes";

/** One way to look at a chat. */
export interface View {
  name: string;
  query: string;
  /** What shows that its part beside the chat has been drawn. */
  sights: Sight[];
  /** It shows every step ever taken, so its heap grows, and its nodes until the bars touch. */
  keepsSteps?: true;
}

export const MESSAGE = '[data-testid="message"]';
export const GROUP = '[data-testid="child-group"]';

export const VIEWS: View[] = [
  { name: "chat alone", query: "", sights: [] },
  { name: "with the tree", query: "?inspect=tree", sights: [['[role="treeitem"]']] },
  {
    name: "with the timeline",
    query: "?inspect=timeline",
    sights: [['[role="rowheader"]', "Part "]],
    keepsSteps: true,
  },
];

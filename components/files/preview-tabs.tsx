import { Tabs } from "@base-ui/react/tabs";
import { type ReactNode, useState } from "react";
import { KEYBOARD_SCROLL_PROPS } from "@/components/ui/keyboard";

interface Props {
  label: string;
  views: { name: ReactNode; content: ReactNode }[];
  /** The place of the view that is shown first. */
  first?: number;
  /** At the end of the bar, for the view that is shown. */
  aside?: (at: number) => ReactNode;
}

/** The ways to see one file, or its sheets. */
export function PreviewTabs({ label, views, first = 0, aside }: Props): ReactNode {
  const [chosen, choose] = useState(first);
  // A file can lose a sheet while it is open.
  const at = Math.min(chosen, views.length - 1);
  return (
    <Tabs.Root value={at} onValueChange={choose} className="flex min-h-0 flex-1 flex-col">
      <div className="flex h-9 shrink-0 items-center gap-2 border-b ps-1.5 pe-2 touch:h-11.25">
        <Tabs.List aria-label={label} className="flex h-full min-w-0 flex-1 overflow-x-auto">
          {views.map(({ name }, place) => (
            <Tabs.Tab
              key={place}
              value={place}
              className="flex shrink-0 items-center justify-center gap-1.5 border-y-2 border-transparent px-2.5 font-medium text-muted -outline-offset-2 hover:text-ink aria-selected:border-b-ink aria-selected:text-ink"
            >
              {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {aside?.(at)}
      </div>
      <Tabs.Panel
        key={at}
        value={at}
        tabIndex={-1}
        className="flex min-h-0 flex-1 flex-col outline-none"
      >
        {views[at]?.content}
      </Tabs.Panel>
    </Tabs.Root>
  );
}

export function Scroller({
  children,
  className = "",
}: {
  children: ReactNode;
  className?: string;
}): ReactNode {
  return (
    <div
      className={`min-h-0 flex-1 overflow-auto p-4 -outline-offset-2 ${className}`}
      {...KEYBOARD_SCROLL_PROPS}
    >
      {children}
    </div>
  );
}

export function Aside({ children }: { children: ReactNode }): ReactNode {
  return <span className="shrink-0 pe-2 text-xs text-muted tabular-nums">{children}</span>;
}

import { type ComponentProps, type ReactNode, useState } from "react";
import { StatusIcon } from "@/components/ui/status";
import type { Status } from "@/lib/domain/session";
import { pluralize } from "@/lib/util/text";

interface TopicProps {
  /** Its icon is that of the status that it is about, or else this one. */
  status?: Status;
  icon?: ReactNode;
  name: string;
  action?: ReactNode;
  children: ReactNode;
}

/** A section of the overview. Its name is at the side, or above it where there is no room. */
export function Topic({ status, icon, name, action, children }: TopicProps): ReactNode {
  return (
    <div className="grid grid-cols-[1fr_auto] items-start gap-x-2 border-t px-3 py-1 @max-xl:items-center @xl:grid-cols-[5.5rem_minmax(0,1fr)_auto]">
      <h3 className="flex h-7 items-center gap-1.5 text-xs font-semibold">
        {status ? <StatusIcon status={status} className="size-3.5" /> : icon}
        {name}
      </h3>
      <div className="@xl:order-last">{action}</div>
      <div className="min-w-0 text-xs empty:hidden @max-xl:col-span-2 @xl:py-0.5">{children}</div>
    </div>
  );
}

/** A line of a topic that, when clicked, shows the children it describes. */
export function TopicButton(props: ComponentProps<"button">): ReactNode {
  return (
    <button
      type="button"
      className="flex min-h-6 w-full items-baseline gap-2 rounded-md px-1.5 py-1 text-start -outline-offset-2 hover:bg-wash touch:items-center aria-pressed:bg-wash aria-pressed:inset-ring aria-pressed:inset-ring-edge"
      {...props}
    />
  );
}

export function TopicNote({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-1.5 py-1 text-muted">{children}</p>;
}

interface ShortListProps {
  first: number;
  noun: [singular: string, plural: string];
  children: ReactNode[];
}

/** The first lines, and a way to the rest. A lone further line takes no more room than that. */
export function ShortList({ first, noun, children }: ShortListProps): ReactNode {
  const [showsAll, showAll] = useState(false);
  const rest = children.length - first;
  if (rest <= 1) return children;
  return (
    <>
      {showsAll ? children : children.slice(0, first)}
      <TopicButton aria-expanded={showsAll} onClick={() => showAll(!showsAll)}>
        <span className="text-muted">{showsAll ? "Show fewer" : pluralize(rest, ...noun)}</span>
      </TopicButton>
    </>
  );
}

import type { ComponentProps, ReactNode } from "react";
import { StatusIcon } from "@/components/ui/status";
import type { Status } from "@/lib/domain/session";

interface TopicProps {
  status: Status;
  name: string;
  action?: ReactNode;
  children: ReactNode;
}

/** A section of the overview. Its name is at the side, or above it where there is no room. */
export function Topic({ status, name, action, children }: TopicProps): ReactNode {
  return (
    <div className="grid grid-cols-[1fr_auto] items-start gap-x-2 border-t px-3 py-1 @max-xl:items-center @xl:grid-cols-[5.5rem_minmax(0,1fr)_auto]">
      <h3 className="flex h-7 items-center gap-1.5 text-xs font-semibold">
        <StatusIcon status={status} className="size-3.5" />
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

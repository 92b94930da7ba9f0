import type { ReactNode } from "react";
import { ErrorMessage } from "./callout";
import { Skeleton } from "./skeleton";

interface Props<Item> {
  label: string;
  query: { data: Item[] | undefined; error: Error | null };
  /** What to say in place of an empty list. */
  empty?: string;
  /** Draws an `li`. */
  children: (item: Item) => ReactNode;
}

/** A list from the server, while it loads, once it is there, and if it is refused. */
export function QueryList<Item>({
  label,
  query: { data, error },
  empty,
  children,
}: Props<Item>): ReactNode {
  return (
    <>
      <ErrorMessage error={error} />
      {!data && !error && <Skeleton label={`${label}: loading`} bars={["h-12"]} />}
      {data?.length === 0 && empty && <p className="text-muted">{empty}</p>}
      {data && data.length > 0 && (
        <ul aria-label={label} className="divide-y card">
          {data.map(children)}
        </ul>
      )}
    </>
  );
}

interface ListRowProps {
  title: ReactNode;
  facts?: string;
  /** Spans the row, beneath the rest. */
  below?: ReactNode;
  children: ReactNode;
}

export function ListRow({ title, facts, below, children }: ListRowProps): ReactNode {
  return (
    <li className="flex flex-col gap-2 py-2.5 ps-4 pe-3">
      <div className="flex min-h-8 items-center gap-2">
        <div className="min-w-0 flex-1 wrap-anywhere">
          <div className="flex flex-wrap items-center gap-x-2 font-medium">{title}</div>
          {facts && <p className="mt-0.5 text-xs text-muted">{facts}</p>}
        </div>
        {children}
      </div>
      {below}
    </li>
  );
}

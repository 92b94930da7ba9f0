import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  icon: LucideIcon;
  title: string;
  text: string;
  /** `h1` on a page that has no other title. */
  heading?: "h1" | "h2";
  children?: ReactNode;
}

export function EmptyState({
  icon: Icon,
  title,
  text,
  heading: Heading = "h2",
  children,
}: Props): ReactNode {
  return (
    <div className="m-auto flex max-w-sm flex-col items-center px-6 py-12 text-center">
      <span className="mb-4 grid size-10 place-items-center rounded-xl border bg-raised text-soft shadow-card">
        <Icon className="size-5" />
      </span>
      <Heading className="text-lg font-semibold">{title}</Heading>
      <p className="mt-1 text-balance text-muted">{text}</p>
      {children && <div className="mt-5 flex gap-2">{children}</div>}
    </div>
  );
}

/** A whole page that only says why there is nothing to show. */
export function EmptyPage(props: Omit<Props, "heading">): ReactNode {
  return (
    <main className="flex h-dvh">
      <EmptyState heading="h1" {...props} />
    </main>
  );
}

import type { ComponentProps, ReactNode } from "react";
import { PageHeader } from "./page-header";

interface Props extends ComponentProps<"div"> {
  title: string;
  /** At the end of the header. */
  actions?: ReactNode;
}

/** A page that is no conversation: a title, and a column that scrolls beneath it. */
export function Page({ title, actions, className = "", children, ...scroller }: Props): ReactNode {
  return (
    <>
      <PageHeader>
        <h1 className="me-auto font-semibold">{title}</h1>
        {actions}
      </PageHeader>
      <div
        className={`relative min-h-0 flex-1 overflow-y-auto md:[scrollbar-gutter:stable_both-edges] ${className}`}
        {...scroller}
      >
        <div className="column flex min-h-full flex-col gap-8 pt-6 pb-12">{children}</div>
      </div>
    </>
  );
}

import type { ReactNode } from "react";

interface Props {
  title: string;
  text: string;
  children: ReactNode;
}

/** One topic on a page. */
export function Section({ title, text, children }: Props): ReactNode {
  return (
    <section className="flex flex-col gap-4">
      <div>
        <h2 className="text-lg font-semibold">{title}</h2>
        <p className="mt-1 text-muted">{text}</p>
      </div>
      {children}
    </section>
  );
}

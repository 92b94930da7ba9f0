import type { ReactNode } from "react";

interface Props {
  number: number;
  title: string;
  children: ReactNode;
}

export function FormStep({ number, title, children }: Props): ReactNode {
  return (
    <section className="flex flex-col gap-3">
      <h2 className="flex items-center gap-2 text-base font-semibold">
        <span
          aria-hidden
          className="grid size-5.5 place-items-center rounded-full bg-wash text-xs text-soft"
        >
          {number}
        </span>
        {title}
      </h2>
      {children}
    </section>
  );
}

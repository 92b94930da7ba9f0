import type { FormEvent, ReactNode } from "react";

interface Props {
  className: string;
  onSubmit: (fields: object, form: HTMLFormElement) => void;
  children: ReactNode;
}

/** Hands over its named fields. It posts, so that a password never lands in an address. */
export function Form({ className, onSubmit, children }: Props): ReactNode {
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    onSubmit(Object.fromEntries(new FormData(event.currentTarget)), event.currentTarget);
  };
  return (
    <form method="post" onSubmit={submit} className={className}>
      {children}
    </form>
  );
}

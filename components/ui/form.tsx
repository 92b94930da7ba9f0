import type { FormEvent, ReactNode } from "react";

/** Reads the text of the field with this name. */
export type FieldReader = (name: string) => string;

interface Props {
  className: string;
  onSubmit: (field: FieldReader, form: HTMLFormElement) => void;
  children: ReactNode;
}

/** Hands over its named fields. It posts, so that a password never lands in an address. */
export function Form({ className, onSubmit, children }: Props): ReactNode {
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const values = new FormData(event.currentTarget);
    const field: FieldReader = (name) => {
      const value = values.get(name);
      return typeof value === "string" ? value : "";
    };
    onSubmit(field, event.currentTarget);
  };
  return (
    <form method="post" onSubmit={submit} className={className}>
      {children}
    </form>
  );
}

import type { ComponentProps, FormEvent, ReactNode } from "react";

/** Reads the text of the field with this name. */
export type FieldReader = (name: string) => string;

interface Props extends Omit<ComponentProps<"form">, "onSubmit"> {
  onSubmit: (field: FieldReader, form: HTMLFormElement) => void;
}

export function fieldsOf(form: HTMLFormElement): FieldReader {
  const values = new FormData(form);
  return (name) => {
    const value = values.get(name);
    return typeof value === "string" ? value : "";
  };
}

/** Hands over its named fields. It posts, so that a password never lands in an address. */
export function Form({ onSubmit, ...props }: Props): ReactNode {
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    onSubmit(fieldsOf(event.currentTarget), event.currentTarget);
  };
  return <form method="post" onSubmit={submit} {...props} />;
}

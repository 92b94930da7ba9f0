import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { MAX_NAME_CHARS, MIN_PASSWORD_CHARS } from "@/lib/domain/team";

export function NameField({ defaultValue }: { defaultValue?: string }): ReactNode {
  return (
    <Field
      label="Name"
      name="name"
      autoComplete="name"
      maxLength={MAX_NAME_CHARS}
      defaultValue={defaultValue}
      required
    />
  );
}

export function EmailField(): ReactNode {
  return <Field label="Email" name="email" type="email" autoComplete="username" required />;
}

export function PasswordField({ label, name }: { label: string; name: string }): ReactNode {
  return (
    <Field label={label} name={name} type="password" autoComplete="current-password" required />
  );
}

export function NewPasswordField({ label }: { label: string }): ReactNode {
  return (
    <Field
      label={label}
      hint={`At least ${MIN_PASSWORD_CHARS} characters.`}
      minLength={MIN_PASSWORD_CHARS}
      name="password"
      type="password"
      autoComplete="new-password"
      required
    />
  );
}

/** Tells a password manager whose password this is. It is not sent. */
export function HiddenUsername({ email }: { email: string }): ReactNode {
  return <input hidden readOnly autoComplete="username" value={email} />;
}

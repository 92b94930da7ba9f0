"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import {
  NameField,
  NewPasswordField,
  PasswordField,
  HiddenUsername,
} from "@/components/account/fields";
import { ROLES } from "@/components/account/roles";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { Form, type FieldReader } from "@/components/ui/form";
import { Section } from "@/components/ui/section";
import { useHydrated } from "@/components/ui/use-hydrated";
import type { Mutation } from "@/lib/client/api/mutation";
import { useChangePassword, useChangeOwnName } from "@/lib/client/api/team";
import type { Person } from "@/lib/domain/principal";
import type { OwnAccount } from "@/lib/domain/team";

export function ProfileSection({ person, email }: { person: Person; email: string }): ReactNode {
  const router = useRouter();
  return (
    <Section title="Profile" text={`You are signed in as ${email}, ${ROLES[person.role].asOne}.`}>
      <ChangeForm
        action={useChangeOwnName()}
        read={(field) => field("name")}
        verb="Save name"
        done="Saved."
        onDone={() => router.refresh()}
      >
        <NameField defaultValue={person.name} />
      </ChangeForm>
    </Section>
  );
}

export function PasswordSection({ email, hasPassword }: OwnAccount): ReactNode {
  const change = useChangePassword();
  const text = hasPassword
    ? "Changing it signs you out everywhere else, and revokes your API keys."
    : "You use single sign-on, and have no password. To add one, ask an admin for a reset link.";
  return (
    <Section title="Password" text={text}>
      {hasPassword && (
        <ChangeForm
          action={change}
          read={(field) => ({
            current: field("current"),
            password: field("password"),
            keepKeys: field("keepKeys") !== "",
          })}
          verb="Change password"
          done="Changed."
          onDone={(form) => form.reset()}
        >
          <HiddenUsername email={email} />
          <PasswordField label="Current password" name="current" />
          <NewPasswordField label="New password" />
          <label className="flex cursor-pointer items-center gap-2.5 sm:col-span-2">
            <input type="checkbox" name="keepKeys" className="size-4 shrink-0" />
            Keep my API keys working
          </label>
        </ChangeForm>
      )}
    </Section>
  );
}

interface FormProps<Input> {
  action: Mutation<Input>;
  read: (field: FieldReader) => Input;
  verb: string;
  done: string;
  onDone: (form: HTMLFormElement) => void;
  children: ReactNode;
}

function ChangeForm<Input>({
  action,
  read,
  verb,
  done,
  onDone,
  children,
}: FormProps<Input>): ReactNode {
  const hydrated = useHydrated();
  return (
    <Form
      onSubmit={(field, form) => action.mutate(read(field), { onSuccess: () => onDone(form) })}
      className="flex flex-col gap-4 card p-4"
    >
      <div className="grid gap-4 sm:grid-cols-2" onInput={() => action.isSuccess && action.reset()}>
        {children}
      </div>
      <ErrorMessage error={action.error} />
      <div className="flex items-center gap-3">
        <Button type="submit" disabled={!hydrated || action.isPending}>
          {verb}
        </Button>
        <output className="text-good">{action.isSuccess && done}</output>
      </div>
    </Form>
  );
}

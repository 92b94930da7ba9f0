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
import { request } from "@/lib/client/api/http";
import { useChange } from "@/lib/client/api/resource";
import { renewSignIn } from "@/lib/client/api/sign-in";
import type { Person } from "@/lib/domain/principal";
import type { OwnAccount } from "@/lib/domain/team";

export function ProfileSection({ person, email }: { person: Person; email: string }): ReactNode {
  const router = useRouter();
  return (
    <Section title="Profile" text={`You are signed in as ${email}, ${ROLES[person.role].asOne}.`}>
      <ChangeForm
        send={(field) => request("PATCH /me", { body: { name: field("name") } })}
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
  const send = (field: FieldReader): Promise<unknown> => {
    const keepKeys = field("keepKeys") !== "";
    const body = { current: field("current"), password: field("password"), keepKeys };
    return renewSignIn(request("POST /me/password", { body }));
  };
  const text = hasPassword
    ? "Changing it signs you out everywhere else, and revokes your API keys."
    : "You use single sign-on, and have no password. To add one, ask an admin for a reset link.";
  return (
    <Section title="Password" text={text}>
      {hasPassword && (
        <ChangeForm
          send={send}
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

interface FormProps {
  send: (field: FieldReader) => Promise<unknown>;
  verb: string;
  done: string;
  onDone: (form: HTMLFormElement) => void;
  children: ReactNode;
}

function ChangeForm({ send, verb, done, onDone, children }: FormProps): ReactNode {
  const action = useChange(send);
  const hydrated = useHydrated();
  return (
    <Form
      onSubmit={(field, form) => action.mutate(field, { onSuccess: () => onDone(form) })}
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

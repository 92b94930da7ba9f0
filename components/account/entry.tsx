"use client";

import type { FormEvent, ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Refusal } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { Mark } from "@/components/ui/mark";
import { useHydrated } from "@/components/ui/use-hydrated";
import { useAccountChange } from "@/lib/client/account";
import type { Action } from "@/lib/client/session-actions";
import type { MIN_PASSWORD_CHARS } from "@/lib/domain/team";

/** Importing the constant itself would bring zod to the browser. Its type keeps this one true. */
const MIN_PASSWORD: typeof MIN_PASSWORD_CHARS = 8;

export function SignInForm({ destination }: { destination: string }): ReactNode {
  const signIn = useAccountChange("/auth/sign-in", destination);
  return (
    <Entry title="Sign in to Skein" text="Use your account on this server.">
      <EntryForm action={signIn} verb="Sign in">
        <Field label="Email" name="email" type="email" autoComplete="username" required />
        <Field
          label="Password"
          name="password"
          type="password"
          autoComplete="current-password"
          required
        />
      </EntryForm>
    </Entry>
  );
}

export function SetupForm({ token }: { token: string }): ReactNode {
  const setUp = useAccountChange("/setup", "/");
  return (
    <Entry title="Set up Skein" text="This first account is the server's admin.">
      <EntryForm action={setUp} verb="Create account">
        <input type="hidden" name="token" value={token} />
        <Field label="Name" name="name" autoComplete="name" required />
        <Field label="Email" name="email" type="email" autoComplete="username" required />
        <Field
          label="Password"
          hint={`At least ${MIN_PASSWORD} characters.`}
          minLength={MIN_PASSWORD}
          name="password"
          type="password"
          autoComplete="new-password"
          required
        />
      </EntryForm>
    </Entry>
  );
}

export function Unclaimed(): ReactNode {
  return (
    <Entry title="Skein is not set up yet" text="This server has no accounts.">
      <p className="text-soft">
        Open the set-up link printed in the terminal where Skein was started. It creates the first
        admin and works once, so that a stranger cannot claim this server.
      </p>
    </Entry>
  );
}

function Entry({
  title,
  text,
  children,
}: {
  title: string;
  text: string;
  children: ReactNode;
}): ReactNode {
  return (
    <main className="flex min-h-dvh flex-col items-center justify-center bg-panel px-4 pt-8 pb-24">
      <Mark size={40} />
      <h1 className="mt-5 text-center text-xl font-semibold">{title}</h1>
      <p className="mt-1.5 text-center text-muted">{text}</p>
      <div className="mt-6 w-full max-w-sm rounded-2xl border bg-raised p-6 shadow-card">
        {children}
      </div>
    </main>
  );
}

interface FormProps {
  action: Action<object | undefined>;
  verb: string;
  children: ReactNode;
}

function EntryForm({ action, verb, children }: FormProps): ReactNode {
  const hydrated = useHydrated();
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    action.mutate(Object.fromEntries(new FormData(event.currentTarget)));
  };
  return (
    <form method="post" onSubmit={submit} className="flex flex-col gap-4">
      {children}
      <Refusal error={action.error} />
      <Button
        type="submit"
        variant="primary"
        size="large"
        disabled={!hydrated || action.isPending || action.isSuccess}
      >
        {verb}
      </Button>
    </form>
  );
}

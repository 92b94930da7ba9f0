"use client";

import { CircleAlert, KeyRound, Link2, UserRound } from "lucide-react";
import Link from "next/link";
import { type ReactNode, startTransition, useActionState, useEffect } from "react";
import { Button, ButtonAnchor, ButtonLink } from "@/components/ui/button";
import { Callout, ErrorMessage } from "@/components/ui/callout";
import { Form, type FieldReader } from "@/components/ui/form";
import { Logo } from "@/components/ui/logo";
import { useHydrated } from "@/components/ui/use-hydrated";
import type { BodyOf } from "@/lib/api-client/endpoint";
import { request } from "@/lib/client/api/http";
import { forgetRemovedPeople } from "@/lib/client/api/removed-people";
import { SSO_REFUSALS, ssoHref, type SsoRefusal } from "@/lib/domain/single-sign-on";
import type { Invite } from "@/lib/domain/team";
import { EmailField, NameField, NewPasswordField, PasswordField, HiddenUsername } from "./fields";
import { ROLES } from "./roles";

interface SignInProps {
  destination: string;
  /** The name of the single sign-on provider, if there is one. */
  provider: string | undefined;
  refused: SsoRefusal | undefined;
}

export function SignInForm({ destination, provider, refused }: SignInProps): ReactNode {
  const signIn = (field: FieldReader): Promise<unknown> =>
    request("POST /auth/sign-in", { body: credentialsIn(field) });
  useEffect(() => void forgetRemovedPeople(), []);
  const isLinking = refused === "needs-password";
  return (
    <AuthPage title="Sign in to Skein" text="Use your account on this server.">
      {refused && (
        <Callout tone={isLinking ? "plain" : "bad"} icon={isLinking ? Link2 : CircleAlert}>
          {SSO_REFUSALS[refused]}
        </Callout>
      )}
      {provider && !isLinking && (
        <SingleSignOn provider={provider} href={ssoHref({ next: destination })} />
      )}
      <AuthForm destination={destination} send={signIn} verb="Sign in">
        <EmailField />
        <PasswordField label="Password" name="password" />
      </AuthForm>
      <p className="text-center text-xs text-muted">Locked out? Ask an admin for a reset link.</p>
    </AuthPage>
  );
}

export function SetupForm({ token }: { token: string }): ReactNode {
  const setUp = (field: FieldReader): Promise<unknown> =>
    request("POST /setup", { body: { ...newAccountIn(field), token } });
  return (
    <AuthPage title="Set up Skein" text="This first account is the server's admin.">
      <AuthForm send={setUp} verb="Create account">
        <NewAccountFields />
      </AuthForm>
    </AuthPage>
  );
}

interface LinkProps {
  token: string;
  /** The name of whoever is signed in already, in this browser. */
  signedInAs: string | undefined;
}

interface JoinProps
  extends LinkProps, Pick<Invite, "role" | "invitedBy">, Pick<SignInProps, "provider"> {}

export function JoinForm({ token, signedInAs, role, invitedBy, provider }: JoinProps): ReactNode {
  const join = (field: FieldReader): Promise<unknown> =>
    request("POST /invites/{token}", { params: { token }, body: newAccountIn(field) });
  return (
    <AuthPage
      title="Join the team"
      text={`${invitedBy} invited you to Skein as ${ROLES[role].asOne}.`}
    >
      <AlreadySignedIn name={signedInAs} next="with the new account" />
      {provider && <SingleSignOn provider={provider} href={ssoHref({ invite: token })} />}
      <AuthForm send={join} verb="Create account">
        <NewAccountFields />
      </AuthForm>
    </AuthPage>
  );
}

export function ResetForm({ token, signedInAs, email }: LinkProps & { email: string }): ReactNode {
  const reset = (field: FieldReader): Promise<unknown> =>
    request("POST /resets/{token}", { params: { token }, body: { password: field("password") } });
  return (
    <AuthPage
      title="Choose a new password"
      text={`This signs ${email} out everywhere else, and revokes its API keys.`}
    >
      <AlreadySignedIn name={signedInAs} next={`as ${email}`} />
      <AuthForm send={reset} verb="Set password">
        <HiddenUsername email={email} />
        <NewPasswordField label="New password" />
      </AuthForm>
    </AuthPage>
  );
}

export function InvalidAccountLink({ why }: { why: string }): ReactNode {
  return (
    <AuthPage title="This link does not work" text="Each link can be used once.">
      <p className="text-soft">{why}</p>
      <ButtonLink href="/sign-in" size="large">
        Go to sign-in
      </ButtonLink>
    </AuthPage>
  );
}

function AlreadySignedIn({ name, next }: { name: string | undefined; next: string }): ReactNode {
  if (name === undefined) return null;
  return (
    <Callout tone="warn" icon={UserRound}>
      You are signed in as {name}. If you go on, every tab of this browser will be signed in {next}.{" "}
      <Link href="/" prefetch={false} className="font-medium underline">
        Stay signed in
      </Link>
    </Callout>
  );
}

function credentialsIn(field: FieldReader): BodyOf<"POST /auth/sign-in"> {
  return { email: field("email"), password: field("password") };
}

function newAccountIn(field: FieldReader): BodyOf<"POST /invites/{token}"> {
  return { ...credentialsIn(field), name: field("name") };
}

function NewAccountFields(): ReactNode {
  return (
    <>
      <NameField />
      <EmailField />
      <NewPasswordField label="Password" />
    </>
  );
}

function SingleSignOn({ provider, href }: { provider: string; href: string }): ReactNode {
  return (
    <>
      <ButtonAnchor href={href} size="large">
        <KeyRound />
        <span className="truncate">Continue with {provider}</span>
      </ButtonAnchor>
      <p className="flex items-center gap-3 text-xs text-muted before:flex-1 before:border-t before:border-line after:flex-1 after:border-t after:border-line">
        or
      </p>
    </>
  );
}

export function SetupRequired(): ReactNode {
  return (
    <AuthPage title="Skein is not set up yet" text="This server has no accounts.">
      <p className="text-soft">
        Open the set-up link printed in the terminal where Skein was started. It creates the first
        admin and works once, so that a stranger cannot claim this server.
      </p>
    </AuthPage>
  );
}

function AuthPage({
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
      <Logo size={40} />
      <h1 className="mt-5 text-center text-xl font-semibold">{title}</h1>
      <p className="mt-1.5 text-center text-muted wrap-anywhere">{text}</p>
      <div className="mt-6 flex w-full max-w-sm flex-col gap-4 rounded-2xl border bg-raised p-6 shadow-card">
        {children}
      </div>
    </main>
  );
}

interface FormProps {
  send: (field: FieldReader) => Promise<unknown>;
  destination?: string;
  verb: string;
  children: ReactNode;
}

function AuthForm({ send, destination = "/", verb, children }: FormProps): ReactNode {
  const [outcome, submit, isPending] = useActionState<Error | "done" | null, FieldReader>(
    (_, field) =>
      send(field).then(
        () => {
          // A fresh page shows nothing that was cached for another person.
          window.location.replace(destination);
          return "done";
        },
        (error: Error) => error,
      ),
    null,
  );
  const hydrated = useHydrated();
  return (
    <Form
      onSubmit={(field) => startTransition(() => submit(field))}
      className="flex flex-col gap-4"
    >
      {children}
      <ErrorMessage error={isPending || outcome === "done" ? null : outcome} />
      <Button
        type="submit"
        variant="primary"
        size="large"
        disabled={!hydrated || isPending || outcome === "done"}
      >
        {verb}
      </Button>
    </Form>
  );
}

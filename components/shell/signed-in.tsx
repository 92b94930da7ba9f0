"use client";

import { LogIn } from "lucide-react";
import { type ReactNode, useEffect, useLayoutEffect } from "react";
import { ButtonAnchor } from "@/components/ui/button";
import { EmptyPage } from "@/components/ui/empty-state";
import { forgetRemovedPeople } from "@/lib/client/api/removed-people";
import { noteSignIn, signInStore } from "@/lib/client/api/sign-in";
import { signInHref } from "@/lib/client/browser/hrefs";
import { outbox } from "@/lib/client/outbox/outbox";
import { useExternalStore } from "@/lib/client/state/use-external-store";

const TITLE = "Signed out · Skein";

interface Props {
  personId: string;
  children: ReactNode;
}

/** Holds all that is one person's, and takes it off the screen once they are not signed in. */
export function SignedIn({ personId, children }: Props): ReactNode {
  const isSignedOut = useExternalStore(signInStore, (signIn) => signIn.isSignedOut);
  // Before the effects of its children, whose requests must name the person.
  useLayoutEffect(() => noteSignIn(personId), [personId]);
  useEffect(() => (isSignedOut ? undefined : outbox.open(personId)), [personId, isSignedOut]);
  const signedInId = isSignedOut ? undefined : personId;
  useEffect(() => void forgetRemovedPeople(signedInId), [signedInId]);
  return isSignedOut ? <SignedOut /> : children;
}

function SignedOut(): ReactNode {
  useEffect(() => {
    // Next may write the page's own title again, which can be a private chat's.
    const write = (): void => {
      if (document.title !== TITLE) document.title = TITLE;
    };
    const observer = new MutationObserver(write);
    observer.observe(document, { subtree: true, childList: true, characterData: true });
    write();
    return () => observer.disconnect();
  }, []);
  return (
    <EmptyPage icon={LogIn} title="You are signed out" text="Sign in to return to this page.">
      <ButtonAnchor variant="primary" href={signInHref(location.pathname + location.search)}>
        Sign in again
      </ButtonAnchor>
    </EmptyPage>
  );
}

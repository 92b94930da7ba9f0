import { apiUrl, type AnswerOf } from "@/lib/api-client/endpoint";
import { PERSON_HEADER } from "@/lib/api-client/headers";
import { ExternalStore } from "../state/external-store";

// A page is drawn for one person, but all of a browser's tabs share one cookie. Every sign of a
// change ends in `follow`, which is the one reaction to it.

export const signInStore = new ExternalStore({ isSignedOut: false });

/** Undefined on the pages that are the same for everyone, such as a share link's. */
let drawnFor: string | undefined;
/** Carries the id of whoever is signed in, or null, to the other tabs. */
let tabs: BroadcastChannel | undefined;
let renewal: Promise<unknown> = Promise.resolve();

/** Call it with the person whom the server has just drawn the page for. */
export function noteSignIn(personId: string): void {
  drawnFor ??= personId;
  if (!tabs) {
    tabs = new BroadcastChannel("skein-sign-in");
    tabs.addEventListener("message", ({ data }: MessageEvent<string | null>) => follow(data));
    // A page that the Back button has revived heard nothing while it was away.
    addEventListener("pageshow", ({ persisted }) => persisted && void checkSignIn());
  }
  tabs.postMessage(personId);
  follow(personId);
}

export function noteSignOut(): void {
  tabs?.postMessage(null);
  follow(null);
}

/** With these, the server refuses a request that would count as anyone else's. */
export function personHeaders(): Record<string, string> {
  return drawnFor === undefined ? {} : { [PERSON_HEADER]: drawnFor };
}

/** Asks who is signed in. Call it after a 401, which alone does not say. */
export async function checkSignIn(): Promise<void> {
  if (drawnFor === undefined) return;
  await renewal;
  // Without an answer nothing is known, and the next refusal asks again.
  const response = await fetch(apiUrl("GET /me")).catch(() => null);
  if (response?.status === 401) return noteSignOut();
  if (response?.ok) follow(((await response.json()) as AnswerOf<"GET /me">).id);
}

/** For a request that ends the sign-in before its answer has brought a new cookie. */
export async function renewSignIn<Answer>(renewing: Promise<Answer>): Promise<Answer> {
  renewal = Promise.allSettled([renewing]);
  const answer = await renewing;
  tabs?.postMessage(drawnFor);
  return answer;
}

function follow(personId: string | null): void {
  if (personId === drawnFor && !signInStore.get().isSignedOut) return;
  signInStore.set({ isSignedOut: true });
  // A fresh page holds nothing that was cached for anyone before.
  if (personId !== null) location.reload();
}

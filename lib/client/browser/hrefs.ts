import type { ListedChat } from "@/lib/domain/chats";
import type { SearchHit } from "@/lib/domain/search";
import { EXTERNAL_RESULT, stepQuery, type StepAddress } from "@/lib/domain/step-address";

/** With `step`, or a message's `seq`, the page opens there. */
export function sessionHref(id: string, step: StepAddress | number | null = null): string {
  return `/s/${encodeURIComponent(id)}${stepQuery(step)}`;
}

/** An external child has no page, so its result opens in the inspector of a page above it. */
export function externalResultHref(page: string, childId: string): string {
  return `${page}?${new URLSearchParams({ inspect: "tree", child: childId })}`;
}

/** A chat that mentions the reader opens at that message or comment, which may be in a child. */
export function listedChatHref({ id, mention }: ListedChat): string {
  if (!mention) return sessionHref(id);
  const { sessionId, thread } = mention;
  if (thread?.seq === EXTERNAL_RESULT.seq) {
    return externalResultHref(sessionHref(sessionId), thread.sessionId);
  }
  if (thread) return `${sessionHref(sessionId, thread)}&thread=${thread.id}`;
  return `${sessionHref(sessionId)}?${new URLSearchParams({ mention: mention.messageId })}`;
}

/** Opens a search hit, with what `query` found marked in its message. */
export function hitHref({ sessionId, seq }: SearchHit, query: string): string {
  const href = sessionHref(sessionId, seq);
  return seq === null ? href : `${href}&${new URLSearchParams({ mark: query })}`;
}

/** The form that starts a run over rows: in a new chat, or in this one and with this file. */
export function newRunHref(chat?: string | null, path?: string): string {
  return chat ? `/rows?${new URLSearchParams({ chat, ...(path && { path }) })}` : "/rows";
}

export function searchHref(q = ""): string {
  return q === "" ? "/search" : `/search?${new URLSearchParams({ q })}`;
}

export function signInHref(returnTo: string): string {
  return returnTo === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next: returnTo })}`;
}

const PLACEHOLDER_ORIGIN = "http://skein.invalid";

/** Where to go after signing in. Whatever would lead to another site becomes the home page. */
export function safeRedirectPath(next: unknown): string {
  if (typeof next !== "string" || !URL.canParse(next, PLACEHOLDER_ORIGIN)) return "/";
  const { origin, pathname, search } = new URL(next, PLACEHOLDER_ORIGIN);
  return origin === PLACEHOLDER_ORIGIN && !pathname.startsWith("//") ? pathname + search : "/";
}

/** Whether a link in model output may be followed: never a script, a file or a path on this site. */
export function isSafeLink(href: string): boolean {
  return /^(https?:\/\/|mailto:)/i.test(href);
}

import type { ListedChat } from "@/lib/domain/chats";
import type { SearchHit } from "@/lib/domain/search";

/** With `seq`, the page opens at that message. */
export function sessionHref(id: string, seq: number | null = null): string {
  return `/s/${encodeURIComponent(id)}${seq === null ? "" : `?message=${seq}`}`;
}

/** A chat that mentions the reader opens at that message, which may be in a child. */
export function listedChatHref({ id, mention }: ListedChat): string {
  if (!mention) return sessionHref(id);
  return `${sessionHref(mention.sessionId)}?${new URLSearchParams({ mention: mention.messageId })}`;
}

/** Opens a search hit, with what `query` found marked in its message. */
export function hitHref({ sessionId, seq }: SearchHit, query: string): string {
  const href = sessionHref(sessionId, seq);
  return seq === null ? href : `${href}&${new URLSearchParams({ mark: query })}`;
}

/** The `seq` in a `message` query parameter, or null if the parameter is not valid. */
export function parseMessageSeq(parameter: unknown): number | null {
  return typeof parameter === "string" && /^[1-9]\d{0,11}$/.test(parameter)
    ? Number(parameter)
    : null;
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

/** With `seq`, the page opens at that message. */
export function sessionHref(id: string, seq: number | null = null): string {
  return `/s/${encodeURIComponent(id)}${seq === null ? "" : `?message=${seq}`}`;
}

/** The `seq` in a `message` query parameter, or null if the parameter is not valid. */
export function landingSeqIn(parameter: unknown): number | null {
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

const HERE = "http://skein.invalid";

/** Where to go after signing in. Whatever would lead to another site becomes the home page. */
export function localPath(next: unknown): string {
  if (typeof next !== "string" || !URL.canParse(next, HERE)) return "/";
  const { origin, pathname, search } = new URL(next, HERE);
  return origin === HERE && !pathname.startsWith("//") ? pathname + search : "/";
}

/** Whether a link in model output may be followed: never a script, a file or a path on this site. */
export function isSafeLink(href: string): boolean {
  return /^(https?:\/\/|mailto:)/i.test(href);
}

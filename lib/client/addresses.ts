export function sessionHref(id: string): string {
  return `/s/${encodeURIComponent(id)}`;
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

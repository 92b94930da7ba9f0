import type { Detail } from "./shares";

/** The page of a link, or of a descendant of what it shares. With `seq`, it opens at that message. */
export function sharePath(token: string, childId?: string, seq: number | null = null): string {
  const child = childId === undefined ? "" : `/${encodeURIComponent(childId)}`;
  return `/share/${encodeURIComponent(token)}${child}${seq === null ? "" : `?message=${seq}`}`;
}

/** Stands for a link that does not exist yet. It is no secret: it works only for the chat's owner. */
export function previewToken(detail: Detail, sessionId: string): string {
  return `preview_${detail}_${sessionId}`;
}

export function previewIn(token: string): { detail: Detail; sessionId: string } | undefined {
  const [, detail, sessionId] = /^preview_(conversation|full)_(\w+)$/.exec(token) ?? [];
  return sessionId === undefined ? undefined : { detail: detail as Detail, sessionId };
}

import { sessionPath } from "./http";

/** Identifies a session's files. A visitor sees only those that their share link allows. */
export interface FilesOf {
  sessionId: string;
  share?: string;
}

export function filesPath({ sessionId, share }: FilesOf, route: string, path: string): string {
  const query = new URLSearchParams({ path, ...(share && { share }) });
  return `${sessionPath(sessionId)}/files${route}?${query}`;
}

export function fileHref(of: FilesOf, path: string): string {
  return `/api${filesPath(of, "/content", path)}`;
}

export function zipHref(of: FilesOf, folder: string): string {
  return `/api${filesPath(of, "/zip", folder)}`;
}

export function pictureHref({ sessionId, share }: FilesOf, attachmentId: string): string {
  const query = share ? `?${new URLSearchParams({ share })}` : "";
  return `/api${sessionPath(sessionId)}/pictures/${attachmentId}${query}`;
}

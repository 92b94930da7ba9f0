import { sessionPath } from "./http";

/** Identifies a session's files. A visitor sees only those that their share link allows. */
export interface FileScope {
  sessionId: string;
  share?: string;
}

export function filesPath({ sessionId, share }: FileScope, route: string, path: string): string {
  const query = new URLSearchParams({ path, ...(share && { share }) });
  return `${sessionPath(sessionId)}/files${route}?${query}`;
}

export function fileHref(scope: FileScope, path: string): string {
  return `/api${filesPath(scope, "/content", path)}`;
}

export function zipHref(scope: FileScope, folder: string): string {
  return `/api${filesPath(scope, "/zip", folder)}`;
}

export function pictureHref({ sessionId, share }: FileScope, attachmentId: string): string {
  const query = share ? `?${new URLSearchParams({ share })}` : "";
  return `/api${sessionPath(sessionId)}/pictures/${attachmentId}${query}`;
}

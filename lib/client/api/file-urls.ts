import { apiUrl, type AddressOf } from "@/lib/api-client/endpoint";
import type { FileVersion } from "@/lib/domain/files";

/** Identifies a session's files. A visitor sees only those that their share link allows. */
export interface FileScope {
  sessionId: string;
  share?: string;
}

/** The address of a file or a folder, for any of the routes that read one. */
export function fileAddress(
  { sessionId, share }: FileScope,
  path: string,
): AddressOf<"GET /sessions/{id}/files"> {
  return { params: { id: sessionId }, query: { path, share } };
}

export function fileHref(scope: FileScope, path: string, digest?: string): string {
  const { params, query } = fileAddress(scope, path);
  return apiUrl("GET /sessions/{id}/files/content", { params, query: { ...query, digest } });
}

/** For an `img`. Only at this address is an SVG an image. */
export function imageHref(file: FileScope & FileVersion): string {
  return `${fileHref(file, file.path, file.digest)}&as=image`;
}

export function zipHref(scope: FileScope, folder: string): string {
  return apiUrl("GET /sessions/{id}/files/zip", fileAddress(scope, folder));
}

export function pictureHref({ sessionId, share }: FileScope, attachmentId: string): string {
  return apiUrl("GET /sessions/{id}/pictures/{attachmentId}", {
    params: { id: sessionId, attachmentId },
    query: { share },
  });
}

export function attachmentHref({ sessionId }: FileScope, attachmentId: string): string {
  return apiUrl("GET /sessions/{id}/attachments/{attachmentId}", {
    params: { id: sessionId, attachmentId },
  });
}

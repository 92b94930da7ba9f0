import { apiUrl, type AddressOf } from "@/lib/api-client/endpoint";
import type { FileVersion } from "@/lib/domain/files";

/** Identifies a session's files. A visitor sees only those that their share link allows. */
export interface FileScope {
  sessionId: string;
  share?: string;
}

/** A file of the workspace: its snapshot with a digest, and otherwise the file as it is now. */
export type FileRef = FileScope & FileVersion;

/** The address of a file or a folder, for any of the routes that read one. */
export function fileAddress(
  { sessionId, share }: FileScope,
  path: string,
): AddressOf<"GET /sessions/{id}/files"> {
  return { params: { id: sessionId }, query: { path, share } };
}

export function versionAddress({
  sessionId,
  share,
  path,
  digest,
}: FileRef): AddressOf<"GET /sessions/{id}/files/preview"> {
  return { params: { id: sessionId }, query: { path, share, digest } };
}

export function fileHref(scope: FileScope, path: string, digest?: string): string {
  return apiUrl("GET /sessions/{id}/files/content", versionAddress({ ...scope, path, digest }));
}

/** For an `img`. Only at this address is an SVG an image. */
export function imageHref(file: FileRef): string {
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

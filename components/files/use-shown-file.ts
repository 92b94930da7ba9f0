import { use } from "react";
import type { FileRef } from "@/lib/client/api/file-urls";
import type { LiveSession } from "@/lib/client/live/live-session";
import { LiveContext } from "@/lib/client/live/use-live";
import { joinPath } from "@/lib/domain/files";
import {
  isFileAddress,
  isKept,
  looksLikeFile,
  pathsMeantBy,
  type KeptFile,
  type UnavailableFile,
} from "@/lib/domain/shown-files";
import { type ShownFiles, ShownFilesContext } from "./mention-context";

export type ResolvedFile = (FileRef & Partial<KeptFile>) | UnavailableFile;

/** Finds the file for an address as the text around writes it. Undefined if the text shows none there. */
export function useFileResolver(): (address: string) => ResolvedFile | undefined {
  return fileResolver(use(ShownFilesContext), use(LiveContext));
}

export function fileResolver(
  files: ShownFiles | undefined,
  live: LiveSession | null,
): (address: string) => ResolvedFile | undefined {
  return (address) => {
    if (!files || !live) return undefined;
    const scope = { sessionId: live.get().session.id, share: live.visit?.token };
    if (Array.isArray(files)) {
      const file = files.find((one) => one.address === address);
      return file && isKept(file) ? { ...scope, ...file } : file;
    }
    if (!isFileAddress(address) || !looksLikeFile(address)) return undefined;
    const folder = files === "current" || address.startsWith("/") ? "" : files.folder;
    const [path] = pathsMeantBy(joinPath(folder, address));
    if (!path) return undefined;
    const isShared = live.visit?.link.files.includes(path) ?? true;
    return isShared ? { ...scope, path } : { address, unavailable: "not-shared" };
  };
}

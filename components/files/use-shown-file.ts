import { use } from "react";
import { LiveContext } from "@/lib/client/live/use-live";
import {
  isFileAddress,
  isKept,
  looksLikeFile,
  pathsMeantBy,
  type KeptFile,
  type UnavailableFile,
} from "@/lib/domain/shown-files";
import type { FileRef } from "./file-link";
import { ShownFilesContext } from "./mention-context";

export type ResolvedFile = (FileRef & Partial<KeptFile>) | UnavailableFile;

/** Finds the file for an address as the text around writes it. Undefined if the text shows none there. */
export function useFileResolver(): (address: string) => ResolvedFile | undefined {
  const files = use(ShownFilesContext);
  const live = use(LiveContext);
  return (address) => {
    if (!files || !live) return undefined;
    const scope = { sessionId: live.get().session.id, share: live.visit?.token };
    if (files !== "current") {
      const file = files.find((one) => one.address === address);
      return file && isKept(file) ? { ...scope, ...file } : file;
    }
    const [path] = isFileAddress(address) && looksLikeFile(address) ? pathsMeantBy(address) : [];
    if (!path) return undefined;
    const isShared = live.visit?.link.files.includes(path) ?? true;
    return isShared ? { ...scope, path } : { address, unavailable: "not-shared" };
  };
}

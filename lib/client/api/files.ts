import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { isBinary, type FileEntry, type FileListing } from "@/lib/domain/files";
import { type FileScope, fileAddress } from "./file-urls";
import { request, requestBytes } from "./http";

/** A real shell changes files without telling anyone, so an open folder is polled. */
const REFRESH_MS = 2_000;
export const PREVIEW_BYTES = 200_000;

export function useFolder(scope: FileScope, folder: string): UseQueryResult<FileListing> {
  return useQuery({
    queryKey: ["files", scope, folder],
    queryFn: () => request("GET /sessions/{id}/files", fileAddress(scope, folder)),
    refetchInterval: REFRESH_MS,
    gcTime: 0,
    retry: false,
  });
}

/** The start of a file, or null if it is not text. It is fetched again when the file changes. */
export function useFileText(scope: FileScope, file: FileEntry): UseQueryResult<string | null> {
  return useQuery({
    queryKey: ["file", scope, file],
    async queryFn() {
      const { params, query } = fileAddress(scope, file.path);
      const bytes = await requestBytes("GET /sessions/{id}/files/content", {
        params,
        query: { ...query, bytes: PREVIEW_BYTES },
      });
      return isBinary(bytes) ? null : new TextDecoder().decode(bytes);
    },
    placeholderData: (previous) => previous,
    gcTime: 0,
  });
}

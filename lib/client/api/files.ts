import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { FileListing } from "@/lib/domain/files";
import { type FileScope, fileAddress } from "./file-urls";
import { request } from "./http";

/** A real shell changes files without telling anyone, so an open folder is polled. */
const REFRESH_MS = 2_000;

export function useFolder(scope: FileScope, folder: string): UseQueryResult<FileListing> {
  return useQuery({
    queryKey: ["files", scope, folder],
    queryFn: () => request("GET /sessions/{id}/files", fileAddress(scope, folder)),
    refetchInterval: REFRESH_MS,
    gcTime: 0,
    retry: false,
  });
}

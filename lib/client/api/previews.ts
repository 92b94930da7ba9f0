import { useQuery, type UseQueryOptions, type UseQueryResult } from "@tanstack/react-query";
import { apiUrl } from "@/lib/api-client/endpoint";
import type { FilePreview, SheetPage } from "@/lib/domain/previews";
import { SerialQueue } from "@/lib/util/serial-queue";
import { type FileRef, versionAddress } from "./file-urls";
import { request } from "./http";

/** A file with no digest is fetched again whenever its `modifiedAt` changes. */
export type PreviewedFile = FileRef & { modifiedAt?: number };

const PAGE_KEPT_MS = 60_000;
/** A page of a large file is costly, and a drag of the scroll bar passes hundreds that nobody reads. */
const pageQueue = new SerialQueue();

export function usePreview(file: PreviewedFile): UseQueryResult<FilePreview> {
  return useQuery({
    queryKey: ["preview", file],
    queryFn: () => request("GET /sessions/{id}/files/preview", versionAddress(file)),
    placeholderData: (previous) => previous,
    staleTime: Infinity,
    gcTime: 0,
  });
}

export function rowsQuery(
  file: PreviewedFile,
  sheet: number,
  page: number,
): UseQueryOptions<SheetPage> {
  const { params, query } = versionAddress(file);
  return {
    queryKey: ["rows", file, sheet, page],
    queryFn: ({ signal }) =>
      pageQueue.run(() => {
        signal.throwIfAborted();
        return request("GET /sessions/{id}/files/rows", {
          params,
          query: { ...query, sheet, page },
        });
      }),
    staleTime: Infinity,
    gcTime: (file.digest ?? file.modifiedAt) ? PAGE_KEPT_MS : 0,
  };
}

export function pageHref(file: PreviewedFile, page: number): string {
  const { params, query } = versionAddress(file);
  return apiUrl("GET /sessions/{id}/files/picture", { params, query: { ...query, page } });
}

/** The browser keeps an image by its address. */
export function freshHref(href: string, { modifiedAt }: PreviewedFile): string {
  return modifiedAt ? `${href}&at=${modifiedAt}` : href;
}

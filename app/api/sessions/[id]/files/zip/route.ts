import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { download, identifyFileReader, fileRoute, pathQuery } from "@/app/api/_http/download";
import { streamFrom } from "@/app/api/_http/stream-from";
import { baseName, relativePath, resolvePath } from "@/lib/domain/files";
import type { Reader } from "@/lib/domain/shares";
import { type ZipInput, zipChunks } from "@/lib/util/zip";

export const GET = fileRoute(
  {
    summary: "Download a folder of the workspace",
    params: SESSION_PARAMS,
    query: pathQuery,
    serves: ["application/zip"],
  },
  async ({ skein, principal, request, params, query }) => {
    const folder = resolvePath(query.path);
    const entries = await skein.files.listRecursively(principal, params.id, folder);

    async function* files(): AsyncGenerator<ZipInput> {
      const identify = (): Promise<Reader> => identifyFileReader({ skein, request });
      for await (const file of skein.files.readEach(identify, params.id, entries)) {
        yield { ...file, name: relativePath(file.path, folder) };
      }
    }
    const zip = streamFrom(zipChunks(files()));
    return download(zip, `${baseName(folder) || "files"}.zip`, "application/zip");
  },
);

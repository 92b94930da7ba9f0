import { SESSION } from "@/app/api/_http/contract";
import { download, fileReaderOf, fileRoute, pathQuery } from "@/app/api/_http/download";
import { type Zipped, zipStream } from "@/app/api/_http/zip";
import { nameOf, relativePath, resolvePath } from "@/lib/domain/files";
import type { Reader } from "@/lib/domain/shares";

export const GET = fileRoute(
  {
    summary: "Download a folder of the workspace",
    params: SESSION,
    query: pathQuery,
    serves: ["application/zip"],
  },
  async ({ skein, principal, request, params, query }) => {
    const folder = resolvePath(query.path);
    const entries = await skein.files.beneath(principal, params.id, folder);

    async function* files(): AsyncGenerator<Zipped> {
      const identify = (): Promise<Reader> => fileReaderOf({ skein, request });
      for await (const file of skein.files.readEach(identify, params.id, entries)) {
        yield { ...file, name: relativePath(file.path, folder) };
      }
    }
    return download(zipStream(files()), `${nameOf(folder) || "files"}.zip`, "application/zip");
  },
);

import { SESSION } from "@/app/api/_http/contract";
import { download, fileReaderOf, fileRoute, pathQuery } from "@/app/api/_http/download";
import { type Zipped, zipStream } from "@/app/api/_http/zip";
import { nameOf, relativePath, resolvePath } from "@/lib/domain/files";
import { isProblem } from "@/lib/domain/problem";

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
      for (const { path, modifiedAt } of entries) {
        try {
          // A right that is lost meanwhile ends the download.
          const bytes = await skein.files.read(
            await fileReaderOf({ skein, request }),
            params.id,
            path,
          );
          yield { name: relativePath(path, folder), modifiedAt, bytes };
        } catch (error) {
          const wasRemoved = isProblem(error) && "code" in error && error.code === "ENOENT";
          if (!wasRemoved) throw error;
        }
      }
    }
    return download(zipStream(files()), `${nameOf(folder) || "files"}.zip`, "application/zip");
  },
);

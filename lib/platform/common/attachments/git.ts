import * as fs from "node:fs";
import * as git from "isomorphic-git";
import { checkFolderSize, LARGE_FILE_BYTES } from "@/lib/domain/attachments";
import type { FileBundle } from "@/lib/services/attachments/upload-source";
import { isProblem, Problem } from "@/lib/util/problem";
import { readBundle, type BundleEntry } from "./bundle";
import type { GitExchange } from "./git-remote";

/** The remote puts the real address in its place, so that git never learns of a password. */
const PLACEHOLDER_URL = "https://remote.invalid";
const PLAIN_FILE = /^100/;

/**
 * The files of one commit, fetched into the empty folder `gitdir`. Nothing is checked out, so no
 * name or link that the repository chose ever reaches the disk.
 */
export async function cloneRepository(
  gitdir: string,
  ref: string,
  exchange: GitExchange,
): Promise<FileBundle> {
  const repository = { fs, gitdir, cache: {} };
  try {
    await git.init({ ...repository, bare: true });
    await git.addRemote({ ...repository, remote: "origin", url: PLACEHOLDER_URL });
    const { fetchHead } = await git.fetch({
      ...repository,
      http: httpOver(exchange),
      ref: ref || "HEAD",
      remoteRef: ref || "HEAD",
      remote: "origin",
      singleBranch: true,
      depth: 1,
    });
    if (!fetchHead) throw new Problem(422, "The repository is empty.");
    return await filesAt(repository, fetchHead);
  } catch (error) {
    if (isProblem(error)) throw error;
    if (ref && error instanceof git.Errors.NotFoundError) {
      throw new Problem(422, `The repository has no branch or tag ${JSON.stringify(ref)}.`);
    }
    throw new Problem(422, "This address did not answer as a git repository does.");
  }
}

function httpOver(exchange: GitExchange): git.HttpClient {
  return {
    async request({ url, method = "GET", headers = {}, body = [] }) {
      const chunks: Uint8Array[] = [];
      for await (const chunk of body) chunks.push(chunk);
      const answer = await exchange(url.slice(PLACEHOLDER_URL.length), {
        method,
        headers,
        body: method === "GET" ? undefined : new Uint8Array(Buffer.concat(chunks)),
      });
      return {
        url,
        statusCode: 200,
        statusMessage: "OK",
        headers: { "content-type": answer.type },
        body: (async function* () {
          yield answer.body;
        })(),
      };
    },
  };
}

async function filesAt(
  repository: { fs: typeof fs; gitdir: string; cache: object },
  commit: string,
): Promise<FileBundle> {
  const entries: BundleEntry[] = [];
  const folders = [{ oid: commit, prefix: "" }];
  let bytes = 0;
  for (const folder of folders) {
    const { tree } = await git.readTree({ ...repository, oid: folder.oid });
    for (const { type, mode, oid, path: name } of tree) {
      // A small repository can name one tree or file over and over.
      checkFolderSize(Math.max(entries.length, folders.length), bytes);
      const path = folder.prefix + name;
      if (type === "tree") {
        folders.push({ oid, prefix: `${path}/` });
        continue;
      }
      const file = PLAIN_FILE.test(mode) ? await git.readBlob({ ...repository, oid }) : undefined;
      if (!file || file.blob.length > LARGE_FILE_BYTES) {
        entries.push({ path, size: 0 });
        continue;
      }
      bytes += file.blob.length;
      entries.push({ path, size: file.blob.length, read: async () => new Uint8Array(file.blob) });
    }
  }
  return readBundle(entries, LARGE_FILE_BYTES);
}

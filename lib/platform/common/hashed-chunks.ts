import { createHash } from "node:crypto";
import type { WrittenFile } from "@/lib/tools/workspace/file-store";
import type { Chunks } from "@/lib/util/chunks";

/** Gives the chunks to `store`, and hashes them on their way. */
export async function storeHashed(
  chunks: Chunks,
  store: (chunks: AsyncIterable<Uint8Array>) => Promise<void>,
): Promise<WrittenFile> {
  const hash = createHash("sha256");
  let size = 0;
  async function* passing(): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      hash.update(chunk);
      size += chunk.length;
      yield chunk;
    }
  }
  await store(passing());
  return { size, digest: hash.digest("hex") };
}

export function hashChunks(chunks: Chunks): Promise<WrittenFile> {
  return storeHashed(chunks, async (hashed) => {
    for await (const _ of hashed);
  });
}

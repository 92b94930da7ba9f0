import type { Chunks } from "./chunks";

/** Compressing a file has a fixed cost, which so few bytes do not repay. */
const MIN_COMPRESSED_BYTES = 1024;
/** A write costs as much for a few bytes as for many, so small files go out together. */
const BATCH = { bytes: 64 * 1024, files: 32 };

/** A large file comes in chunks, so that it is never held whole. */
export type ZipInput = { name: string; modifiedAt: number } & (
  | { bytes: Uint8Array }
  | { chunks: Chunks; size: number }
);

/** Takes each file only when the reader is ready for it. */
export async function* zipChunks(
  files: AsyncIterable<ZipInput> | Iterable<ZipInput>,
): AsyncGenerator<Uint8Array, void> {
  const { Uint8ArrayReader, ZipWriter } = await import("@zip.js/zip.js");
  const made: BlobPart[] = [];
  const output = new WritableStream<BlobPart>({ write: (chunk) => void made.push(chunk) });
  const zip = new ZipWriter(output, { useWebWorkers: false });
  const names = new Set<string>();
  let unsent = 0;
  for await (const file of files) {
    const name = claimName(file.name, names);
    const lastModDate = new Date(file.modifiedAt);
    if ("chunks" in file) {
      const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
      const input = writable.getWriter();
      const source = { readable, size: file.size };
      const added = zip.add(name, source, { lastModDate });
      for await (const chunk of file.chunks) {
        await Promise.race([input.write(chunk), added]);
        yield await joined(made.splice(0));
      }
      await Promise.all([input.close(), added]);
      continue;
    }
    const { bytes } = file;
    await zip.add(name, new Uint8ArrayReader(bytes), {
      lastModDate,
      level: bytes.length < MIN_COMPRESSED_BYTES ? 0 : undefined,
    });
    unsent += bytes.length;
    if (unsent < BATCH.bytes && names.size % BATCH.files !== 0) continue;
    unsent = 0;
    yield await joined(made.splice(0));
    // Other requests get a turn.
    await new Promise((resume) => setTimeout(resume));
  }
  await zip.close();
  yield await joined(made);
}

/** Windows would take a backslash or a drive's colon as a way out of the folder. */
function claimName(wanted: string, taken: Set<string>): string {
  let name = wanted.replace(/[\\:]/g, "_");
  while (taken.has(name)) name += "_";
  taken.add(name);
  return name;
}

async function joined(parts: BlobPart[]): Promise<Uint8Array> {
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}

import { Zip, ZipDeflate } from "fflate";
import { streamFrom } from "./stream-from";

/** Compressing this much holds the server for a few milliseconds. */
const SLICE_BYTES = 64 * 1024;
/** The default `mem` clears a table of 2 MB for each file, and compresses under 1% better. */
const DEFLATE = { level: 1, mem: 3 } as const;
/** The dates that a zip can hold. */
const [EARLIEST, LATEST] = [Date.UTC(1980, 0, 2), Date.UTC(2098, 0, 1)];

export interface ZipInput {
  name: string;
  modifiedAt: number;
  bytes: Uint8Array;
}

/** Takes each file only when the reader is ready for it. */
export function zipStream(files: AsyncIterable<ZipInput>): ReadableStream<Uint8Array> {
  return streamFrom(zipChunks(files));
}

async function* zipChunks(files: AsyncIterable<ZipInput>): AsyncGenerator<Uint8Array, void> {
  const made: BlobPart[] = [];
  let unsent = 0;
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    made.push(chunk);
  });
  for await (const { name, modifiedAt, bytes } of files) {
    // Windows would take a backslash or a drive's colon as a way out of the folder.
    const entry = new ZipDeflate(name.replace(/[\\:]/g, "_"), DEFLATE);
    entry.mtime = Math.min(Math.max(modifiedAt, EARLIEST), LATEST);
    zip.add(entry);
    for (let at = 0; at < bytes.length; at += SLICE_BYTES) {
      const slice = bytes.subarray(at, at + SLICE_BYTES);
      entry.push(slice);
      unsent += slice.length;
      // A write costs as much for a few bytes as for many.
      if (unsent < SLICE_BYTES) continue;
      unsent = 0;
      yield await joined(made.splice(0));
      await new Promise((resume) => setTimeout(resume));
    }
    entry.push(new Uint8Array(), true);
  }
  zip.end();
  yield await joined(made);
}

async function joined(parts: BlobPart[]): Promise<Uint8Array> {
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}

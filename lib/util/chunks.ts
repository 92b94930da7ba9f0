/** Bytes in order, of which only a little is in memory at a time. */
export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** The same bytes in chunks of exactly `size`, except the last. */
export async function* rechunk(chunks: Chunks, size: number): AsyncGenerator<Uint8Array, void> {
  let waiting: Uint8Array[] = [];
  let room = size;
  for await (let chunk of chunks) {
    for (; chunk.length >= room; [waiting, room] = [[], size]) {
      yield joinBytes([...waiting, chunk.subarray(0, room)]);
      chunk = chunk.subarray(room);
    }
    waiting.push(chunk);
    room -= chunk.length;
  }
  if (room < size) yield joinBytes(waiting);
}

/** All of the bytes, or the first `maxBytes`. */
export async function collectBytes(
  chunks: Chunks,
  maxBytes = Infinity,
): Promise<Uint8Array<ArrayBuffer>> {
  const all: Uint8Array[] = [];
  let room = maxBytes;
  for await (const chunk of chunks) {
    all.push(chunk.subarray(0, room));
    if ((room -= chunk.length) <= 0) break;
  }
  return joinBytes(all);
}

export function joinBytes(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

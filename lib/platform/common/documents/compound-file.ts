import CFB from "cfb";

/** The bytes that one sector of the allocation table stands for. */
const TABLE_REACH = 128 * 512;

/** The streams of the container that older Office programs write, by their paths. */
export type Streams = Map<string, Buffer>;

export function readStreams(bytes: Uint8Array): Streams {
  const { FullPaths, FileIndex } = CFB.parse(
    Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
  );
  return new Map(
    FileIndex.map(({ content }, at) => [
      FullPaths[at]?.replace(/^[^/]*\//, "") ?? "",
      Buffer.from(content ?? []),
    ]),
  );
}

export function writeStreams(streams: Record<string, Buffer>): Uint8Array {
  const file = CFB.utils.cfb_new();
  for (const [name, content] of Object.entries(streams)) {
    // Otherwise it sorts all the streams again for each one.
    CFB.utils.cfb_add(file, name, content, { unsafe: true });
  }
  // The library's table lists sectors past the file's end, which anydoc would take for damage.
  return Buffer.concat([CFB.write(file, { type: "buffer" }) as Buffer, Buffer.alloc(TABLE_REACH)]);
}

/** The 32-bit numbers that these formats make their tables of. */
export function uint32s(numbers: number[]): Buffer {
  return Buffer.from(Uint32Array.from(numbers).buffer);
}

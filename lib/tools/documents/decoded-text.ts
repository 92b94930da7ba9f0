import iconv from "iconv-lite";
import type { Chunks } from "@/lib/util/chunks";
import { encodingOf } from "@/lib/util/decode-text";

const UTF8 = "UTF-8";
const NOT_ASCII = /[^\0-\x7f]/;

/** Does what `decodeText` does, a chunk at a time. It can be read once. */
export class DecodedText implements AsyncIterable<string> {
  /** Unknown for as long as there has been only ASCII, which may be so for megabytes. */
  private encoding: string | undefined;

  constructor(
    private readonly chunks: Chunks,
    private readonly size: number,
  ) {}

  /** What to tell a reader of the part that has been read. */
  get remark(): string | undefined {
    return this.encoding && encodingRemark(this.encoding);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<string> {
    let decoder: ReturnType<typeof iconv.getDecoder> | undefined;
    let position = 0;
    for await (const bytes of this.chunks) {
      let text = decoder
        ? decoder.write(bytes)
        : new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
      if (!decoder && NOT_ASCII.test(text)) {
        this.encoding = encodingOf(bytes, position + bytes.length >= this.size);
        decoder = iconv.getDecoder(this.encoding, { stripBOM: position === 0 });
        text = decoder.write(bytes);
      }
      position += bytes.length;
      yield text.replaceAll("\0", "");
    }
    yield decoder?.end() ?? "";
  }
}

export function encodingRemark(encoding: string): string | undefined {
  if (encoding === UTF8) return undefined;
  return `It is not UTF-8, and was read as ${encoding}. If letters are wrong, save it as UTF-8.`;
}

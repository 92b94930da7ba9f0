import * as fs from "node:fs/promises";
import { decodeText, encodingOf } from "@/lib/util/decode-text";

export async function readPart(file: string, position: number, length: number): Promise<Buffer> {
  const handle = await fs.open(file);
  const reading = handle.read(Buffer.alloc(length), 0, length, position);
  const { buffer, bytesRead } = await reading.finally(() => handle.close());
  return buffer.subarray(0, bytesRead);
}

/** DuckDB needs UTF-8 with no mark before it. Returns the encoding that the file had. */
export async function rewriteAsUtf8(file: string): Promise<string> {
  const bytes = await fs.readFile(file);
  const encoding = encodingOf(bytes);
  await fs.writeFile(file, decodeText(bytes, encoding));
  return encoding;
}

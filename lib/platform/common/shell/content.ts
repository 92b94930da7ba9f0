import { isUtf8 } from "node:buffer";
import type * as bash from "just-bash";

export type Encoding = bash.BufferEncoding | { encoding?: bash.BufferEncoding | null };

export function textOf(bytes: Uint8Array, encoding?: Encoding): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString(nameOf(encoding));
}

export function bytesOf(content: bash.FileContent, encoding?: Encoding): Uint8Array {
  return typeof content === "string" ? Buffer.from(content, nameOf(encoding)) : content;
}

/** A `ByteString` has one character for each byte. The edge's build exports no conversions. */
export function toByteString(bytes: Uint8Array): bash.ByteString {
  return textOf(bytes, "latin1") as unknown as bash.ByteString;
}

export function fromByteString(bytes: bash.ByteString): Uint8Array {
  return bytesOf(bytes as unknown as string, "latin1");
}

/** Whether a command's output has one character for each byte, as opposed to being text. */
export function isBytes({ stdoutKind, stdoutEncoding }: bash.ExecResult): boolean {
  return stdoutKind ? stdoutKind === "bytes" : stdoutEncoding === "binary";
}

/** The text in a string that holds either its UTF-8 bytes, one to a character, or the text itself. */
export function decodeIfBytes(value: string): string {
  if (!/[\x80-\xff]/.test(value) || /[\u0100-\uffff]/.test(value)) return value;
  const bytes = bytesOf(value, "latin1");
  return isUtf8(bytes) ? textOf(bytes) : value;
}

function nameOf(encoding?: Encoding): bash.BufferEncoding {
  return (typeof encoding === "string" ? encoding : encoding?.encoding) ?? "utf8";
}

import { detect } from "chardet";
import iconv from "iconv-lite";

/** Guessing is slow, and more text than this does not improve it. */
const SAMPLE_BYTES = 64_000;

/** Text in any encoding, without its byte-order mark or the NULs that pad fixed-width exports. */
export function decodeText(bytes: Uint8Array, encoding = encodingOf(bytes)): string {
  return iconv.decode(bytes, encoding).replaceAll("\0", "");
}

/** Any answer but "UTF-8" is a guess, which its reader should be told. */
export function encodingOf(bytes: Uint8Array): string {
  try {
    // As a stream, because the bytes may be a file's start and end inside a character.
    new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: true });
    return "UTF-8";
  } catch {
    const start = Math.max(0, bytes.findIndex((byte) => byte > 127) - SAMPLE_BYTES / 2);
    return detect(bytes.subarray(start, start + SAMPLE_BYTES)) ?? "windows-1252";
  }
}
